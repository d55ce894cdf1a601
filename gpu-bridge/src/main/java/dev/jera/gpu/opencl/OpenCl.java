package dev.jera.gpu.opencl;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.jera.gpu.device.NativeLibrary;
import dev.jera.runtime.Failure;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;

/** The ICD loader, with its status codes turned into failures. */
final class OpenCl {
  private static final int MEM_OBJECT_ALLOCATION_FAILURE = -4;
  private static final int OUT_OF_HOST_MEMORY = -6;
  private static final int INVALID_BUFFER_SIZE = -61;

  private final NativeLibrary library =
      NativeLibrary.load(
          List.of(
              "libOpenCL.so.1", "OpenCL.dll", "/System/Library/Frameworks/OpenCL.framework/OpenCL"),
          "the opencl back end needs an OpenCL loader and your device's driver (on Debian,"
              + " ocl-icd-libopencl1 and an ICD); install them, or use the multicore back end");

  int status(String function, long... arguments) {
    return (int) library.call(function, arguments);
  }

  void call(String function, long... arguments) {
    check(function, status(function, arguments));
  }

  /** Calls a function that gives an object, and its status through one more parameter. */
  long create(String function, long... arguments) {
    long[] all = Arrays.copyOf(arguments, arguments.length + 1);
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment status = arena.allocate(JAVA_INT);
      all[arguments.length] = status.address();
      long object = library.call(function, all);
      check(function, status.get(JAVA_INT, 0));
      return object;
    }
  }

  /** The handles that a function lists after the given arguments; none if it fails. */
  long[] list(String function, long... arguments) {
    int at = arguments.length;
    long[] all = Arrays.copyOf(arguments, at + 3);
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment count = arena.allocate(JAVA_INT);
      all[at + 2] = count.address();
      if (status(function, all) != 0 || count.get(JAVA_INT, 0) == 0) {
        return new long[0];
      }
      MemorySegment handles = arena.allocate(JAVA_LONG, count.get(JAVA_INT, 0));
      all[at] = count.get(JAVA_INT, 0);
      all[at + 1] = handles.address();
      call(function, all);
      return handles.toArray(JAVA_LONG);
    }
  }

  long number(long device, int property) {
    return NativeLibrary.output(
        value -> call("clGetDeviceInfo", device, property, Long.BYTES, value, 0));
  }

  String text(long device, int property) {
    long bytes =
        NativeLibrary.output(size -> call("clGetDeviceInfo", device, property, 0, 0, size));
    return NativeLibrary.text(
        bytes, text -> call("clGetDeviceInfo", device, property, bytes, text, 0));
  }

  private static void check(String function, int status) {
    switch (status) {
      case 0 -> {}
      case MEM_OBJECT_ALLOCATION_FAILURE, OUT_OF_HOST_MEMORY, INVALID_BUFFER_SIZE ->
          throw new Failure.Exhausted("out of memory on the OpenCL device, in " + function);
      default ->
          throw new Failure.Unavailable(
              "the OpenCL driver failed in " + function + " with error " + status);
    }
  }
}
