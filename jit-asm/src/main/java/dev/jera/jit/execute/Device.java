package dev.jera.jit.execute;

import dev.jera.runtime.Buffer;

/**
 * The memory that one program computes on. Host code knows a block by a {@code long}, an address or
 * a handle, which no other live block shares. Thread-safe.
 */
public interface Device {
  /** Whether blocks are addresses that host code may read and write without a session. */
  boolean isAddressable();

  /** Room that the caller owns. It may be of zero bytes. */
  Buffer allocate(long bytes);

  /** Whether {@link #block} accepts the buffer. */
  boolean reaches(Buffer buffer);

  long block(Buffer buffer);

  /** Begins one call. */
  Session open();

  /** Frees whatever the device holds for the program. No call is running. */
  default void close() {}

  /**
   * One call's use of the device. Its operations take effect in order. It is used by one thread at
   * a time, but deep recursion moves it to another.
   */
  interface Session {
    /**
     * A block of undefined contents, and perhaps of zero bytes.
     *
     * @throws dev.jera.runtime.Failure.Exhausted if there is no room
     */
    long take(long bytes);

    /** Frees a block, which kernels that are already launched may still be using. */
    void give(long block, long bytes);

    /** The strand of a call that the current thread makes in this session. */
    default Strand strand() {
      return new Strand(this);
    }

    /** Whether a block of this size may as well be kept for a while after its last use. */
    default boolean isTrifle(long bytes) {
      return false;
    }

    /** Hands a block from {@link #take} to the caller of the entry point. */
    Buffer export(long block, long bytes);

    void copy(long from, long to, long bytes);

    /** The element of 1, 2, 4 or 8 bytes at a byte offset, in the low bits of the result. */
    long load(long block, long offset, int bytes);

    void store(long block, long offset, int bytes, long bits);

    /**
     * Waits for all kernels, and throws the failure of the first that failed. It is called when the
     * host code ends, well or not, before the call's blocks are freed.
     */
    void finish();

    /** The last thing that is done with a session. */
    void close();
  }
}
