package dev.jera.conformance.api;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jera.ArgumentException;
import dev.jera.CompileException;
import dev.jera.Engine;
import dev.jera.Opaque;
import dev.jera.Options;
import dev.jera.Program;
import dev.jera.Reload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Hot reload. */
@Timeout(120)
class WatchTest {
  interface Answer {
    int answer();
  }

  @TempDir Path directory;
  private final BlockingQueue<Reload> reloads = new LinkedBlockingQueue<>();

  private Path save(String name, String text) throws IOException {
    Path draft = Files.writeString(directory.resolve("draft"), text + "\n");
    return Files.move(draft, directory.resolve(name), StandardCopyOption.ATOMIC_MOVE);
  }

  private Program watch(String text) throws IOException {
    return Engine.watch(save("main.fut", text), Options.defaults(), reloads::add);
  }

  private void edit(String name, String text) throws IOException, InterruptedException {
    save(name, text);
    assertEquals(Optional.empty(), reloads.take().failure());
  }

  @Test
  void followsImportsAndKeepsTheLastGoodVersion() throws Exception {
    save("part.fut", "def part = 1i32");
    try (Program live = watch("import \"part\"\nentry answer = part")) {
      Answer bound = live.bind(Answer.class);
      edit("part.fut", "def part = 2i32");
      assertEquals(2, bound.answer());
      for (String broken :
          List.of("entry answer = 1 +", "", "import \"later\"\nentry answer = later")) {
        save("main.fut", broken);
        assertInstanceOf(CompileException.class, reloads.take().failure().orElseThrow());
        assertEquals(2, bound.answer());
      }
      edit("later.fut", "def later = 3i32");
      assertEquals(3, bound.answer());
      edit("main.fut", "entry answer = 1.5f32");
      assertThrows(ArgumentException.class, bound::answer);
    }
  }

  @Test
  void opaqueValuesSurviveWhileTheirTypeDoes() throws Exception {
    String program = "type t = %s\nentry make: t = %s\nentry use (x: t) = x.0 + %s";
    try (Program live = watch(program.formatted("(i32, i32)", "(1, 2)", 10))) {
      Opaque value = live.call(Opaque.class, "make");
      edit("main.fut", program.formatted("(i32, i32)", "(5, 6)", 20));
      assertEquals(21, live.<Integer>call("use", value));
      edit("main.fut", program.formatted("(i32, f32)", "(5, 6)", 20));
      var refused = assertThrows(ArgumentException.class, () -> live.call("use", value));
      assertTrue(refused.getMessage().contains("another definition"), refused.getMessage());
    }
  }

  @Test
  void noCallFailsOrMixesVersions() throws Exception {
    String program = "def k = %si32\nentry main (xs: []i32) = map (+ k) (scan (+) 0 xs) ++ [k]";
    var done = new AtomicBoolean();
    try (Program live = watch(program.formatted(0));
        ExecutorService threads = Executors.newFixedThreadPool(4)) {
      Callable<Boolean> caller =
          () -> {
            boolean pure = true;
            while (!done.get()) {
              pure &= Arrays.stream(live.<int[]>call("main", new int[500])).distinct().count() == 1;
              Thread.sleep(1);
            }
            return pure;
          };
      var callers = IntStream.range(0, 4).mapToObj(_ -> threads.submit(caller)).toList();
      try {
        for (int version = 1; version <= 20; version++) {
          edit("main.fut", program.formatted(version));
          assertArrayEquals(new int[] {version}, live.<int[]>call("main", new int[0]));
        }
      } finally {
        done.set(true);
      }
      for (Future<Boolean> pure : callers) {
        assertTrue(pure.get());
      }
    }
  }
}
