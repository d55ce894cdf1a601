package dev.jera;

import dev.jera.diagnostic.Diagnostic;
import dev.jera.pipeline.Compiled;
import dev.jera.pipeline.Loader;
import dev.jera.pipeline.Pipeline;
import dev.jera.pipeline.Profile;
import dev.jera.pipeline.Request;
import dev.jera.pipeline.Watcher;
import dev.jera.util.Lists;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.lang.reflect.Type;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * A compiled program. Any number of threads may call it at once. Closing it frees its code and
 * memory as soon as the calls under way have ended; otherwise the garbage collector does.
 *
 * <p>Values cross as follows. Where there are several choices, an untyped call gives the first.
 *
 * <ul>
 *   <li>Numbers and {@code bool}: the Java type of the same width, or a wider one. Unsigned types
 *       keep their bits, and {@code f16} is a {@code float}.
 *   <li>Arrays of those: Java arrays, {@link NdArray} or {@link List}. An argument of rank 1 may
 *       also be a {@link MemorySegment} or a {@link java.nio.Buffer}, which is not copied if
 *       native.
 *   <li>Other arrays: a {@code List} or a Java array.
 *   <li>Tuples: a {@code List} or a Java record.
 *   <li>Records: a {@link Map} or a Java record.
 *   <li>Sums: a {@link Variant}, an enum, or a sealed interface of records.
 *   <li>Abstract types, and any other: {@link Opaque}.
 * </ul>
 *
 * <p>Calls throw {@link ArgumentException}, {@link CheckException}, {@link ExhaustedException} and
 * {@link CancelledException}; and {@link IllegalStateException} for what is closed or consumed.
 */
public final class Program implements AutoCloseable {
  private final Versions versions;
  private final Profile profile;
  private final Cleaner.Cleanable cleanable;

  private Program(Versions versions, Profile profile, Runnable close) {
    this.versions = versions;
    this.profile = profile;
    this.cleanable = Uses.CLEANER.register(this, close);
  }

  static Program load(Loader loader, Options options) {
    var profile = new Profile();
    Request request = options.request(profile);
    Compiled compiled = JeraException.translating(() -> Pipeline.compile(loader, request));
    var versions = new Versions(compiled, request, options.callTimeout());
    return new Program(versions, profile, versions::close);
  }

  static Program watch(Path file, Options options, Consumer<Reload> listener) {
    var profile = new Profile();
    Request request = options.request(profile);
    var watcher = new Watcher(file, request);
    var versions =
        new Versions(JeraException.translating(watcher::compile), request, options.callTimeout());
    Thread following =
        watcher.start(
            compiled -> {
              versions.replace(compiled);
              listener.accept(new Reload(file, Optional.empty()));
            },
            failure ->
                listener.accept(new Reload(file, Optional.of(JeraException.translate(failure)))));
    return new Program(
        versions,
        profile,
        () -> {
          versions.close();
          following.interrupt();
        });
  }

  /** Calls an entry point, and gives its result as ordinary Java values. */
  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
  public <T> T call(String entry, Object... arguments) {
    return (T) untyped(Object.class, entry, arguments);
  }

  /** Calls an entry point, and gives its result as the class says, such as an {@link NdArray}. */
  @SuppressWarnings("unchecked")
  public <T> T call(Class<T> result, String entry, Object... arguments) {
    return (T) untyped(result, entry, arguments);
  }

  /**
   * Calls an entry point on a background thread, which reads the arguments when it starts. If the
   * future is cancelled or times out, the call stops.
   */
  public <T> CompletableFuture<T> callAsync(Class<T> result, String entry, Object... arguments) {
    return Background.run(() -> call(result, entry, arguments));
  }

  /**
   * Implements an interface whose methods call the entry points of the same names ({@code stepAll}
   * finds {@code step_all} too). Types are checked here, once, and primitives are not boxed. A
   * method that returns a {@link CompletableFuture} runs as {@link #callAsync} does.
   */
  public <T> T bind(Class<T> type) {
    return Proxies.implement(type, method -> new BoundMethod(this, method));
  }

  /** Copies a Java array of any rank to where this program computes: off the heap, or a device. */
  public NdArray upload(Object array, ElementType element) {
    Version version = acquire();
    try {
      return JeraException.translating(() -> Call.upload(version, array, element.primitive()));
    } finally {
      version.release();
    }
  }

  public List<Signature> entryPoints() {
    return List.copyOf(Lists.map(versions.current().compiled().entryPoints(), Signature::of));
  }

  /** What the compiler had to say about the program, each with its place. */
  public List<String> warnings() {
    return List.copyOf(Lists.map(versions.current().compiled().warnings(), Diagnostic::render));
  }

  /** The time in each kernel so far, longest first. Empty without {@link Options#profile}. */
  public List<KernelTime> profile() {
    return List.copyOf(
        Lists.map(
            profile.kernels(),
            one ->
                new KernelTime(one.name(), Location.of(one.span()), one.launches(), one.total())));
  }

  @Override
  public void close() {
    cleanable.clean();
  }

  /** The newest version, which the caller must release. */
  Version acquire() {
    try {
      return versions.acquire();
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  private Object untyped(Type result, String entry, Object[] given) {
    Object[] arguments = Site.spread(given);
    Version version = acquire();
    try {
      var types = Collections.<Type>nCopies(arguments.length, Object.class);
      return version.site(new Site.Key(entry, types, result)).call(Site.NO_WORDS, arguments);
    } finally {
      version.release();
    }
  }
}
