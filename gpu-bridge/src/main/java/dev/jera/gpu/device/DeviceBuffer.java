package dev.jera.gpu.device;

import dev.jera.runtime.Buffer;
import java.lang.foreign.MemorySegment;
import java.util.Objects;

/** A block that the caller of a program owns. */
final class DeviceBuffer implements Buffer {
  final Gpu gpu;
  private final long handle;
  private final long bytes;
  private volatile boolean closed;

  DeviceBuffer(Gpu gpu, long handle, long bytes) {
    this.gpu = gpu;
    this.handle = handle;
    this.bytes = bytes;
  }

  long handle() {
    if (closed) {
      throw new IllegalStateException("the array is closed");
    }
    return handle;
  }

  @Override
  public void read(long offset, MemorySegment destination) {
    Objects.checkFromIndexSize(offset, destination.byteSize(), bytes);
    synchronized (gpu) {
      gpu.pool.block(handle()).hand(gpu, false);
      gpu.download(handle, offset, destination);
    }
  }

  @Override
  public void write(long offset, MemorySegment source) {
    Objects.checkFromIndexSize(offset, source.byteSize(), bytes);
    synchronized (gpu) {
      gpu.pool.block(handle()).hand(gpu, true);
      gpu.upload(source, handle, offset);
      gpu.finish();
    }
  }

  @Override
  public void close() {
    synchronized (gpu) {
      if (!closed) {
        closed = true;
        gpu.give(handle);
      }
    }
  }
}
