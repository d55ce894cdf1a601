package dev.jera;

import static java.lang.foreign.ValueLayout.ADDRESS;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Keeps users' segments alive during a call. Generated code knows only their addresses, so closing
 * an arena under it would crash the JVM. The one public way to hold an arena open is to pass its
 * segment to a native function, so the call runs inside a downcall whose target is an upcall.
 */
final class Pins {
  private static final ThreadLocal<@Nullable Pins> CURRENT = new ThreadLocal<>();
  private static final MethodHandle THROUGH_NATIVE = link();

  private final List<MemorySegment> segments;
  private final Runnable work;
  private int pinned;
  private @Nullable Throwable thrown;

  private Pins(List<MemorySegment> segments, Runnable work) {
    this.segments = segments;
    this.work = work;
  }

  static void during(List<MemorySegment> segments, Runnable work) {
    var pins = new Pins(segments, work);
    CURRENT.set(pins);
    pins.proceed();
    CURRENT.set(null);
    if (pins.thrown instanceof RuntimeException exception) {
      throw exception;
    } else if (pins.thrown instanceof Error error) {
      throw error;
    }
  }

  /** Throws nothing, since an exception that leaves an upcall ends the JVM. */
  private void proceed() {
    try {
      if (pinned == segments.size()) {
        work.run();
      } else {
        THROUGH_NATIVE.invokeExact(segments.get(pinned++));
      }
    } catch (Throwable problem) {
      thrown = problem;
    }
  }

  @SuppressWarnings("UnusedMethod")
  private static void resume() {
    Objects.requireNonNull(CURRENT.get()).proceed();
  }

  private static MethodHandle link() {
    try {
      MethodHandle resume =
          MethodHandles.lookup()
              .findStatic(Pins.class, "resume", MethodType.methodType(void.class));
      Linker linker = Linker.nativeLinker();
      MemorySegment stub = linker.upcallStub(resume, FunctionDescriptor.ofVoid(), Arena.global());
      return linker.downcallHandle(stub, FunctionDescriptor.ofVoid(ADDRESS));
    } catch (ReflectiveOperationException impossible) {
      throw new LinkageError("Pins.resume is missing", impossible);
    }
  }
}
