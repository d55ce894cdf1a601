package dev.jera.gpu.device;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.jera.runtime.Failure;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongConsumer;

/**
 * A driver's C functions, all of whose parameters and results are integers or pointers.
 *
 * <p>The 64-bit calling conventions give each of those a register or stack slot of its own, and let
 * a function ignore any more. So one downcall stub serves them all, where one for each signature
 * would add a tenth of a second to the first call.
 */
public final class NativeLibrary {
  private static final int MOST_ARGUMENTS = 11;

  private static final MethodHandle DOWNCALL =
      Linker.nativeLinker()
          .downcallHandle(
              FunctionDescriptor.of(
                  JAVA_LONG,
                  Collections.nCopies(MOST_ARGUMENTS, JAVA_LONG).toArray(MemoryLayout[]::new)));

  private final SymbolLookup symbols;
  private final Map<String, MemorySegment> functions = new ConcurrentHashMap<>();

  private NativeLibrary(SymbolLookup symbols) {
    this.symbols = symbols;
  }

  /** Loads the first of the libraries that is installed, or fails with the advice. */
  public static NativeLibrary load(List<String> names, String advice) {
    for (String name : names) {
      try {
        return new NativeLibrary(SymbolLookup.libraryLookup(name, Arena.global()));
      } catch (IllegalArgumentException _) {
        // It goes by another name on this system, or is missing.
      }
    }
    throw new Failure.Unavailable(
        "cannot load any of %s: %s".formatted(String.join(", ", names), advice));
  }

  /** The C library. */
  public static NativeLibrary standard() {
    return new NativeLibrary(Linker.nativeLinker().defaultLookup());
  }

  public boolean has(String function) {
    return symbols.find(function).isPresent();
  }

  /** Only the low half of the result counts if the function gives an {@code int}. */
  public long call(String function, long... arguments) {
    MemorySegment address = functions.computeIfAbsent(function, this::find);
    long[] a = Arrays.copyOf(arguments, MOST_ARGUMENTS);
    try {
      return (long)
          DOWNCALL.invokeExact(
              address, a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10]);
    } catch (Throwable impossible) {
      throw new IllegalStateException(function, impossible);
    }
  }

  private MemorySegment find(String function) {
    return symbols
        .find(function)
        .orElseThrow(
            () ->
                new Failure.Unavailable(
                    "the driver is too old to have " + function + "; update it"));
  }

  /** What the action writes to the zeroed word at the address that it is given. */
  public static long output(LongConsumer action) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment word = arena.allocate(JAVA_LONG);
      action.accept(word.address());
      return word.get(JAVA_LONG, 0);
    }
  }

  /** The C string of up to so many bytes that the action writes at the address that it is given. */
  public static String text(long bytes, LongConsumer action) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment text = arena.allocate(bytes + 1);
      action.accept(text.address());
      return text.getString(0).strip();
    }
  }
}
