package dev.jera.gpu.device;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.jera.gpu.kernel.FailureRecord;
import dev.jera.jit.execute.Device;
import dev.jera.runtime.Buffer;
import dev.jera.runtime.Failure;
import java.lang.foreign.MemorySegment;
import java.util.OptionalInt;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** One call's use of a device, and the failures of its kernels. */
final class Call implements Device.Session {
  private static final AtomicLong CALLS = new AtomicLong();

  final long number = CALLS.incrementAndGet();
  private final Resident program;
  private final Gpu gpu;
  private final Block.Fetch fetch = this::fetch;
  private @Nullable Block record;
  private Failure.@Nullable Check failure;

  /** How many kernels that can fail have been launched since the host last looked. */
  private int unchecked;

  private boolean busy;

  Call(Resident program) {
    this.program = program;
    this.gpu = program.gpu;
  }

  @Override
  public long take(long bytes) {
    return gpu.take(bytes).handle;
  }

  @Override
  public void give(long block, long bytes) {
    gpu.give(block);
  }

  @Override
  public Buffer export(long block, long bytes) {
    return new DeviceBuffer(gpu, block, bytes);
  }

  @Override
  public void copy(long from, long to, long bytes) {
    if (bytes > 0) {
      synchronized (gpu) {
        gpu.pool.block(from).hand(gpu, false);
        gpu.pool.block(to).hand(gpu, true);
        gpu.driver.copy(from, to, bytes);
        busy = true;
      }
    }
  }

  @Override
  public long load(long block, long offset, int bytes) {
    synchronized (gpu) {
      return gpu.pool.block(block).load(offset, bytes, gpu, fetch);
    }
  }

  @Override
  public void store(long block, long offset, int bytes, long bits) {
    synchronized (gpu) {
      gpu.pool.block(block).store(offset, bytes, bits, gpu, fetch);
    }
  }

  /** Launches a kernel. The arguments end with room for the failure record and the stamp. */
  void launch(
      Resident.Compiled kernel,
      long blocks,
      long sharedBytes,
      long[] arguments,
      Launcher launcher) {
    synchronized (gpu) {
      launcher.hand(arguments);
      if (record == null) {
        record = gpu.takeRecord();
      }
      arguments[arguments.length - 2] = record.handle;
      arguments[arguments.length - 1] = FailureRecord.stamp(unchecked + 1, kernel.number());
      unchecked += kernel.source().faults().isEmpty() ? 0 : 1;
      busy = true;
      kernel.code().launch(blocks, sharedBytes, arguments);
    }
  }

  private void fetch(MemorySegment destination, long block, long offset) {
    await(() -> gpu.download(block, offset, destination));
  }

  @Override
  public void finish() {
    if (busy) {
      synchronized (gpu) {
        await(gpu::finish);
      }
    }
    if (failure != null) {
      throw failure;
    }
  }

  /** Runs an action that waits for the queue, and looks for a failure in the same trip. */
  private void await(Runnable wait) {
    MemorySegment report = unchecked > 0 && record != null ? gpu.requestRecord(record) : null;
    wait.run();
    unchecked = 0;
    busy = false;
    if (report != null) {
      long[] words = report.toArray(JAVA_LONG);
      OptionalInt failed = FailureRecord.kernel(words);
      if (failed.isPresent()) {
        failure = FailureRecord.read(words, program.kernel(failed.getAsInt()));
        throw failure;
      }
    }
  }

  @Override
  public void close() {
    if (record != null) {
      gpu.giveRecord(record, failure == null && unchecked == 0);
    }
  }
}
