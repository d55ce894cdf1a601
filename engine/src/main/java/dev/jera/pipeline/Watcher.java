package dev.jera.pipeline;

import static java.nio.file.StandardWatchEventKinds.ENTRY_CREATE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_DELETE;
import static java.nio.file.StandardWatchEventKinds.ENTRY_MODIFY;

import dev.jera.core.EntryPoint;
import dev.jera.diagnostic.Diagnostic;
import dev.jera.diagnostic.Rejection;
import dev.jera.diagnostic.Source;
import dev.jera.diagnostic.Span;
import dev.jera.runtime.Failure;
import dev.jera.util.Lists;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * Compiles a file again when it or one of its imports changes. Events from the files' directories
 * only wake it: what counts is whether the text differs from that which was last compiled, so it
 * does not matter how an editor saves. It also looks twice a second, for file systems without
 * events.
 *
 * <p>A result is announced only if the files are still as they were read. One that may come from a
 * half-written file must first outlast a wait: an error, a program that has lost an entry point, or
 * a file that has lost its last newline.
 */
public final class Watcher {
  private static final Duration QUIET = Duration.ofMillis(3);
  private static final Duration DOUBT = Duration.ofMillis(300);
  private static final Duration POLL = Duration.ofMillis(500);

  private final Path file;
  private final Request request;

  /** What the last compilation read, or could not read. */
  private Map<Path, Optional<String>> read = Map.of();

  private Map<Path, Optional<String>> accepted = Map.of();
  private List<String> entryPoints = List.of();
  private boolean isStale;

  public Watcher(Path file, Request request) {
    this.file = file;
    this.request = request;
  }

  /** Compiles the first version. */
  public Compiled compile() {
    return accept(attempt());
  }

  /** Follows the files on a daemon thread, until that is interrupted. */
  public Thread start(Consumer<Compiled> loaded, Consumer<RuntimeException> failed) {
    return Thread.ofPlatform().name("jera-watcher").daemon().start(() -> follow(loaded, failed));
  }

  private void follow(Consumer<Compiled> loaded, Consumer<RuntimeException> failed) {
    try (WatchService events = file.getFileSystem().newWatchService()) {
      while (true) {
        register(events);
        if (isStale || hasChanged()) {
          reload(loaded, failed);
        } else {
          await(events);
        }
      }
    } catch (InterruptedException | Failure.Interrupted _) {
      // This is how watching ends.
    } catch (IOException failure) {
      failed.accept(new UncheckedIOException("cannot watch " + file, failure));
    }
  }

  private void register(WatchService events) throws IOException {
    for (Path path : read.keySet()) {
      try {
        Path target = Files.exists(path) ? path.toRealPath() : path.toAbsolutePath();
        Objects.requireNonNull(target.getParent())
            .register(events, ENTRY_CREATE, ENTRY_DELETE, ENTRY_MODIFY);
      } catch (NoSuchFileException _) {
        // Polling notices when the directory is back.
      }
    }
  }

  /** Waits for events, and then a moment for those that belong to the same save. */
  private static void await(WatchService events) throws InterruptedException {
    WatchKey key = events.poll(POLL.toMillis(), TimeUnit.MILLISECONDS);
    if (key != null) {
      Thread.sleep(QUIET);
      key.pollEvents();
      key.reset();
    }
  }

  private void reload(Consumer<Compiled> loaded, Consumer<RuntimeException> failed)
      throws InterruptedException {
    Compiled compiled;
    try {
      compiled = attempt();
    } catch (Failure.Interrupted closed) {
      throw closed;
    } catch (RuntimeException failure) {
      if (holdsFor(DOUBT)) {
        announce(failed, failure);
      }
      return;
    }
    boolean wanted = false;
    try {
      boolean holds = holdsFor(looksCutShort(compiled) ? DOUBT : Duration.ZERO);
      wanted = holds && !compiled.entryPoints().isEmpty();
      if (wanted) {
        announce(loaded, accept(compiled));
      } else if (holds) {
        var start = new Span(new Source(file.toString(), ""), 0, 0);
        announce(failed, new Rejection(Diagnostic.Kind.NAME, start, "there is no entry point"));
      }
    } finally {
      if (!wanted) {
        compiled.close();
      }
    }
  }

  private static <T> void announce(Consumer<T> listener, T news) {
    try {
      listener.accept(news);
    } catch (RuntimeException failure) {
      System.getLogger("dev.jera").log(System.Logger.Level.WARNING, "A listener failed", failure);
    }
  }

  private Compiled attempt() {
    var texts = new ConcurrentHashMap<Path, Optional<String>>();
    read = texts;
    Loader.Reader<Path> recording =
        path -> {
          texts.put(path, Optional.empty());
          Source source = Loader.source(path);
          texts.put(path, Optional.of(source.text()));
          return source;
        };
    return Pipeline.compile(Loader.ofFile(file, recording), request);
  }

  private Compiled accept(Compiled compiled) {
    accepted = read;
    entryPoints = Lists.map(compiled.entryPoints(), EntryPoint::name);
    return compiled;
  }

  private boolean looksCutShort(Compiled compiled) {
    return !Lists.map(compiled.entryPoints(), EntryPoint::name).containsAll(entryPoints)
        || read.keySet().stream()
            .anyMatch(path -> endsLine(accepted, path) && !endsLine(read, path));
  }

  private static boolean endsLine(Map<Path, Optional<String>> texts, Path path) {
    return texts.getOrDefault(path, Optional.empty()).orElse("").endsWith("\n");
  }

  /** Whether the files stay as they were read. If not, they are due to be compiled again. */
  private boolean holdsFor(Duration time) throws InterruptedException {
    long end = System.nanoTime() + time.toNanos();
    for (isStale = hasChanged(); !isStale && System.nanoTime() - end < 0; isStale = hasChanged()) {
      Thread.sleep(QUIET);
    }
    return !isStale;
  }

  private boolean hasChanged() {
    return read.entrySet().stream()
        .anyMatch(entry -> !text(entry.getKey()).equals(entry.getValue()));
  }

  private static Optional<String> text(Path path) {
    try {
      return Optional.of(Files.readString(path));
    } catch (IOException _) {
      return Optional.empty();
    }
  }
}
