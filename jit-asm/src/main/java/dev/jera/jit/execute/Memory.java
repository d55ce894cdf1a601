package dev.jera.jit.execute;

import dev.jera.imp.Code.Access;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;

/** The process's memory, by address. */
public final class Memory {
  /** The whole address space, so that an address is an offset into it. */
  public static final MemorySegment ALL = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

  private static final VarHandle INTS = ValueLayout.JAVA_INT.varHandle();
  private static final VarHandle LONGS = ValueLayout.JAVA_LONG.varHandle();

  private static final int NOWHERES = 64;
  private static final long APART = 128;
  private static final long NOWHERE = Arena.global().allocate(NOWHERES * APART, APART).address();

  private Memory() {}

  /** A place for unwanted stores, seldom on the same cache line as another thread's. */
  static long nowhere() {
    return NOWHERE + Thread.currentThread().threadId() % NOWHERES * APART;
  }

  public static int loadInt(long address) {
    return (int) INTS.getVolatile(ALL, address);
  }

  public static long loadLong(long address) {
    return (long) LONGS.getVolatile(ALL, address);
  }

  public static int exchange(long address, int value) {
    return (int) INTS.getAndSet(ALL, address, value);
  }

  public static long exchange(long address, long value) {
    return (long) LONGS.getAndSet(ALL, address, value);
  }

  /** Gives the old value, like each {@link Access}. */
  public static int compareAndSwap(long address, int expected, int value) {
    return (int) INTS.compareAndExchange(ALL, address, expected, value);
  }

  public static long compareAndSwap(long address, long expected, long value) {
    return (long) LONGS.compareAndExchange(ALL, address, expected, value);
  }

  public static int add(long address, int value) {
    return (int) INTS.getAndAdd(ALL, address, value);
  }

  public static long add(long address, long value) {
    return (long) LONGS.getAndAdd(ALL, address, value);
  }
}
