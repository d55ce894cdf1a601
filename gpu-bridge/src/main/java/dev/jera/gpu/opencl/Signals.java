package dev.jera.gpu.opencl;

import dev.jera.gpu.device.NativeLibrary;
import dev.jera.util.Lists;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Keeps the JVM's signal handlers. Drivers that are built on LLVM put in their own as they start or
 * first compile, and the JVM relies on its handlers for null checks and division by zero.
 */
final class Signals {
  /** All the standard signals, on Linux and macOS. */
  private static final List<Integer> KEPT = Lists.tabulate(31, i -> i + 1);

  /** More than any system's {@code struct sigaction}. */
  private static final int ACTION_BYTES = 256;

  private static final Optional<NativeLibrary> C_LIBRARY =
      Optional.of(NativeLibrary.standard()).filter(library -> library.has("sigaction"));

  private static final List<MemorySegment> ORIGINAL =
      Lists.map(KEPT, _ -> Arena.global().allocate(ACTION_BYTES, Long.BYTES));

  private static int users;

  private Signals() {}

  static <T> T preserving(Supplier<T> action) {
    enter();
    try {
      return action.get();
    } finally {
      leave();
    }
  }

  private static synchronized void enter() {
    if (users++ == 0) {
      C_LIBRARY.ifPresent(
          library ->
              Lists.pairwise(
                  KEPT,
                  ORIGINAL,
                  (Integer signal, MemorySegment saved) ->
                      library.call("sigaction", signal, 0, saved.address())));
    }
  }

  private static synchronized void leave() {
    users--;
    C_LIBRARY.ifPresent(
        library ->
            Lists.pairwise(
                KEPT,
                ORIGINAL,
                (Integer signal, MemorySegment saved) ->
                    library.call("sigaction", signal, saved.address(), 0)));
  }
}
