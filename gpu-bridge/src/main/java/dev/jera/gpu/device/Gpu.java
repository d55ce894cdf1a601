package dev.jera.gpu.device;

import dev.jera.gpu.kernel.FailureRecord;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * A started device, which all programs and threads share: its queue, its pool of memory and the
 * pinned memory that transfers pass through. Its monitor guards all of those, and every mirror.
 */
final class Gpu {
  private static final long STAGING_BYTES = 8 << 20;

  /** A piece of a long upload travels while the host copies the next. */
  private static final long UPLOAD_PIECE = 1 << 20;

  private static final long RECORD_BYTES = (long) FailureRecord.WORDS * Long.BYTES;

  final String name;
  final Driver driver;
  final Pool pool;

  /** Failure records that are all zeros. */
  private final Deque<Block> records = new ArrayDeque<>();

  private final MemorySegment staging;
  private final MemorySegment recordStaging;

  /** How much of the staging memory queued uploads are still to read. */
  private long staged;

  private int programs;

  Gpu(Candidate candidate) {
    name = candidate.name();
    driver = candidate.start().get();
    pool = new Pool(driver, candidate);
    MemorySegment pinned = driver.pin(STAGING_BYTES + RECORD_BYTES);
    staging = pinned.asSlice(0, STAGING_BYTES);
    recordStaging = pinned.asSlice(STAGING_BYTES);
  }

  synchronized void addProgram() {
    programs++;
  }

  synchronized void removeProgram() {
    if (--programs == 0) {
      pool.trim();
    }
  }

  synchronized Block take(long bytes) {
    return pool.take(bytes);
  }

  /** With no program left to reuse it, memory goes back to the driver. */
  synchronized void give(long block) {
    pool.give(block);
    if (programs == 0) {
      pool.trim();
    }
  }

  synchronized Block takeRecord() {
    if (!records.isEmpty()) {
      return records.pop();
    }
    Block record = pool.take(RECORD_BYTES);
    upload(MemorySegment.ofArray(new long[FailureRecord.WORDS]), record.handle, 0);
    return record;
  }

  synchronized void giveRecord(Block record, boolean clean) {
    if (clean) {
      records.push(record);
    } else {
      give(record.handle);
    }
  }

  /** Queues the reading of a failure record, and gives the memory that it will arrive in. */
  MemorySegment requestRecord(Block record) {
    driver.download(record.handle, 0, recordStaging);
    return recordStaging;
  }

  void upload(MemorySegment source, long block, long offset) {
    for (long done = 0; done < source.byteSize(); done += UPLOAD_PIECE) {
      long bytes = Math.min(UPLOAD_PIECE, source.byteSize() - done);
      if (staged + bytes > STAGING_BYTES) {
        finish();
      }
      MemorySegment piece = staging.asSlice(staged, bytes).copyFrom(source.asSlice(done, bytes));
      driver.upload(piece, block, offset + done);
      staged += bytes;
    }
  }

  /** One half of the staging memory fills while the host empties the other. */
  void download(long block, long offset, MemorySegment destination) {
    long half = STAGING_BYTES / 2;
    MemorySegment arrived = staging.asSlice(0, 0);
    for (long done = 0; done < destination.byteSize(); done += half) {
      MemorySegment piece =
          staging.asSlice(done % STAGING_BYTES, Math.min(half, destination.byteSize() - done));
      driver.download(block, offset + done, piece);
      destination.asSlice(done - arrived.byteSize()).copyFrom(arrived);
      finish();
      arrived = piece;
    }
    destination.asSlice(destination.byteSize() - arrived.byteSize()).copyFrom(arrived);
  }

  void finish() {
    driver.finish();
    staged = 0;
  }
}
