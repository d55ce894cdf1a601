package dev.jera.gpu.device;

import dev.jera.gpu.kernel.DeviceKernel;
import java.lang.foreign.MemorySegment;

/**
 * What the run time needs of one device's API. Transfers and launches join one queue and do not
 * wait. Apart from {@link #load}, one thread at a time calls it.
 */
public interface Driver {
  /** A handle to new device memory, or 0 if there is no room. */
  long allocate(long bytes);

  /** Frees memory once the queue has finished with it. */
  void free(long block);

  /** Host memory that the device reaches directly, for good. Transfers use only this. */
  MemorySegment pin(long bytes);

  void upload(MemorySegment source, long block, long offset);

  void download(long block, long offset, MemorySegment destination);

  void copy(long from, long to, long bytes);

  /** Waits until the queue is empty. */
  void finish();

  Loaded load(DeviceKernel kernel);

  /** A kernel in the device's own code. */
  interface Loaded {
    void launch(long blocks, long sharedBytes, long[] arguments);

    void unload();
  }
}
