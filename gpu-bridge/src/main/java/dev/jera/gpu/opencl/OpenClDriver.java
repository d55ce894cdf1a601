package dev.jera.gpu.opencl;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.jera.core.Target;
import dev.jera.gpu.device.Driver;
import dev.jera.gpu.device.NativeLibrary;
import dev.jera.gpu.kernel.DeviceKernel;
import dev.jera.runtime.Failure;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** A context and an in-order queue on one device. */
final class OpenClDriver implements Driver {
  private static final int MEM_READ_WRITE = 1;
  private static final int MEM_ALLOC_HOST_PTR = 1 << 4;
  private static final int MAP_READ_AND_WRITE = 3;
  private static final int PROGRAM_BUILD_LOG = 0x1183;
  private static final int BLOCKING = 1;

  /** The queue is emptied after so many launches, since some drivers let it grow without limit. */
  private static final int LONGEST_QUEUE = 4096;

  private final OpenCl api;
  private final long device;
  private final Target target;
  private final String options;
  private final long context;
  private final long queue;

  /** An argument, then the sizes of the grid and of a block. */
  private final MemorySegment words = Arena.ofAuto().allocate(JAVA_LONG, 3);

  private int queued;

  OpenClDriver(OpenCl api, long device, Target target, String options) {
    this.api = api;
    this.device = device;
    this.target = target;
    this.options = options;
    words.set(JAVA_LONG, 0, device);
    context = api.create("clCreateContext", 0, 1, words.address(), 0, 0);
    queue = api.create("clCreateCommandQueue", context, device, 0);
  }

  @Override
  public long allocate(long bytes) {
    try {
      return api.create("clCreateBuffer", context, MEM_READ_WRITE, bytes, 0);
    } catch (Failure.Exhausted _) {
      return 0;
    }
  }

  @Override
  public void free(long block) {
    api.call("clReleaseMemObject", block);
  }

  @Override
  public MemorySegment pin(long bytes) {
    long buffer =
        api.create("clCreateBuffer", context, MEM_READ_WRITE | MEM_ALLOC_HOST_PTR, bytes, 0);
    long address =
        api.create(
            "clEnqueueMapBuffer", queue, buffer, BLOCKING, MAP_READ_AND_WRITE, 0, bytes, 0, 0, 0);
    return MemorySegment.ofAddress(address).reinterpret(bytes);
  }

  @Override
  public void upload(MemorySegment source, long block, long offset) {
    api.call(
        "clEnqueueWriteBuffer",
        queue,
        block,
        0,
        offset,
        source.byteSize(),
        source.address(),
        0,
        0,
        0);
  }

  @Override
  public void download(long block, long offset, MemorySegment destination) {
    api.call(
        "clEnqueueReadBuffer",
        queue,
        block,
        0,
        offset,
        destination.byteSize(),
        destination.address(),
        0,
        0,
        0);
  }

  @Override
  public void copy(long from, long to, long bytes) {
    api.call("clEnqueueCopyBuffer", queue, from, to, 0, 0, bytes, 0, 0, 0);
  }

  @Override
  public void finish() {
    queued = 0;
    api.call("clFinish", queue);
  }

  @Override
  public Loaded load(DeviceKernel kernel) {
    String source = OpenClPrinter.print(kernel, target);
    long function = Signals.preserving(() -> build(source, kernel.name()));
    return new Loaded() {
      @Override
      public void launch(long blocks, long sharedBytes, long[] arguments) {
        for (int i = 0; i < arguments.length; i++) {
          words.set(JAVA_LONG, 0, arguments[i]);
          api.call("clSetKernelArg", function, i, Long.BYTES, words.address());
        }
        api.call("clSetKernelArg", function, arguments.length, Math.max(16, sharedBytes), 0);
        words.setAtIndex(JAVA_LONG, 1, blocks * kernel.threads());
        words.setAtIndex(JAVA_LONG, 2, kernel.threads());
        long grid = words.address() + Long.BYTES;
        api.call("clEnqueueNDRangeKernel", queue, function, 1, 0, grid, grid + Long.BYTES, 0, 0, 0);
        if (++queued == LONGEST_QUEUE) {
          finish();
        }
      }

      @Override
      public void unload() {
        api.call("clReleaseKernel", function);
      }
    };
  }

  private long build(String source, String name) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment sources = arena.allocateFrom(JAVA_LONG, arena.allocateFrom(source).address());
      long program = api.create("clCreateProgramWithSource", context, 1, sources.address(), 0);
      try {
        int status =
            api.status(
                "clBuildProgram", program, 0, 0, arena.allocateFrom(options).address(), 0, 0);
        if (status != 0) {
          throw new Failure.Unavailable(
              "the OpenCL driver cannot build a kernel (error " + status + "):\n" + log(program));
        }
        return api.create("clCreateKernel", program, arena.allocateFrom(name).address());
      } finally {
        api.call("clReleaseProgram", program);
      }
    }
  }

  private String log(long program) {
    long bytes =
        NativeLibrary.output(
            size ->
                api.call("clGetProgramBuildInfo", program, device, PROGRAM_BUILD_LOG, 0, 0, size));
    return NativeLibrary.text(
        bytes,
        text ->
            api.call("clGetProgramBuildInfo", program, device, PROGRAM_BUILD_LOG, bytes, text, 0));
  }
}
