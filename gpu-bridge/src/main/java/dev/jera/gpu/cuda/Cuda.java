package dev.jera.gpu.cuda;

import dev.jera.gpu.device.NativeLibrary;
import dev.jera.runtime.Failure;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** The driver library, with its status codes turned into failures. */
final class Cuda {
  static final int OUT_OF_MEMORY = 2;

  private final NativeLibrary library =
      NativeLibrary.load(
          List.of("libcuda.so.1", "nvcuda.dll", "libcuda.dylib"),
          "the cuda back end needs NVIDIA's driver; install it, or use the opencl or multicore back"
              + " end");

  int status(String function, long... arguments) {
    return (int) library.call(function, arguments);
  }

  void call(String function, long... arguments) {
    check(function, status(function, arguments));
  }

  /** Calls a function that gives its result through its first parameter. */
  long get(String function, long... rest) {
    var arguments = new long[rest.length + 1];
    System.arraycopy(rest, 0, arguments, 1, rest.length);
    return NativeLibrary.output(
        result -> {
          arguments[0] = result;
          call(function, arguments);
        });
  }

  void check(String function, int status) {
    if (status == OUT_OF_MEMORY) {
      throw new Failure.Exhausted("out of memory on the GPU, in " + function);
    }
    if (status != 0) {
      throw new Failure.Unavailable(
          "the CUDA driver failed in " + function + ": " + describe(status));
    }
  }

  String describe(int status) {
    long text = NativeLibrary.output(result -> status("cuGetErrorString", status, result));
    String words =
        text == 0
            ? "unknown"
            : MemorySegment.ofAddress(text).reinterpret(Integer.MAX_VALUE).getString(0);
    return words + " (error " + status + ")";
  }
}
