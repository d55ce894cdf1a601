package dev.jera.gpu.cuda;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.jera.gpu.device.Driver;
import dev.jera.gpu.device.NativeLibrary;
import dev.jera.gpu.kernel.DeviceKernel;
import dev.jera.runtime.Failure;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * One GPU's primary context, which other CUDA libraries in the process share, and a stream in it.
 */
final class CudaDriver implements Driver {
  private static final int STREAM_NON_BLOCKING = 1;
  private static final int JIT_ERROR_LOG_BUFFER = 5;
  private static final int JIT_ERROR_LOG_BUFFER_SIZE_BYTES = 6;
  private static final int LOG_BYTES = 4096;

  private final Cuda cuda;
  private final long context;
  private final long stream;
  private final Launches launches;

  CudaDriver(Cuda cuda, long device) {
    this.cuda = cuda;
    context = cuda.get("cuDevicePrimaryCtxRetain", device);
    enter();
    stream = cuda.get("cuStreamCreate", STREAM_NON_BLOCKING);
    launches = new Launches(cuda, stream, this::enter);
  }

  /** Each thread has a current context of its own, which other code may have changed. */
  private void enter() {
    cuda.call("cuCtxSetCurrent", context);
  }

  /** Calls a function after the launches that have been held back. */
  private void enqueue(String function, long... arguments) {
    launches.flush();
    enter();
    cuda.call(function, arguments);
  }

  @Override
  public long allocate(long bytes) {
    enter();
    return NativeLibrary.output(
        block -> {
          int status = cuda.status("cuMemAlloc_v2", block, bytes);
          cuda.check("cuMemAlloc_v2", status == Cuda.OUT_OF_MEMORY ? 0 : status);
        });
  }

  @Override
  public void free(long block) {
    finish();
    cuda.call("cuMemFree_v2", block);
  }

  @Override
  public MemorySegment pin(long bytes) {
    enter();
    return MemorySegment.ofAddress(cuda.get("cuMemHostAlloc", bytes, 0)).reinterpret(bytes);
  }

  @Override
  public void upload(MemorySegment source, long block, long offset) {
    enqueue("cuMemcpyHtoDAsync_v2", block + offset, source.address(), source.byteSize(), stream);
  }

  @Override
  public void download(long block, long offset, MemorySegment destination) {
    enqueue(
        "cuMemcpyDtoHAsync_v2",
        destination.address(),
        block + offset,
        destination.byteSize(),
        stream);
  }

  @Override
  public void copy(long from, long to, long bytes) {
    enqueue("cuMemcpyDtoDAsync_v2", to, from, bytes, stream);
  }

  @Override
  public void finish() {
    enqueue("cuStreamSynchronize", stream);
  }

  @Override
  public Loaded load(DeviceKernel kernel) {
    String ptx = PtxPrinter.print(kernel);
    enter();
    try (Arena arena = Arena.ofConfined()) {
      long module = assemble(arena, ptx);
      long function =
          cuda.get("cuModuleGetFunction", module, arena.allocateFrom(kernel.name()).address());
      return new Loaded() {
        @Override
        public void launch(long blocks, long sharedBytes, long[] arguments) {
          launches.add(function, blocks, kernel.threads(), sharedBytes, arguments);
        }

        @Override
        public void unload() {
          finish();
          launches.forget(function);
          cuda.call("cuModuleUnload", module);
        }
      };
    }
  }

  private long assemble(Arena arena, String ptx) {
    MemorySegment log = arena.allocate(LOG_BYTES + 1);
    MemorySegment options =
        arena.allocateFrom(JAVA_INT, JIT_ERROR_LOG_BUFFER, JIT_ERROR_LOG_BUFFER_SIZE_BYTES);
    MemorySegment values = arena.allocateFrom(JAVA_LONG, log.address(), LOG_BYTES);
    try {
      return cuda.get(
          "cuModuleLoadDataEx",
          arena.allocateFrom(ptx).address(),
          2,
          options.address(),
          values.address());
    } catch (Failure.Unavailable refused) {
      throw new Failure.Unavailable((refused.getMessage() + "\n" + log.getString(0)).strip());
    }
  }
}
