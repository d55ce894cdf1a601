package dev.jera;

import dev.jera.core.ValueType.Leaf;
import dev.jera.runtime.Elements;
import dev.jera.runtime.Value;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Cleaner;
import java.util.Arrays;
import java.util.List;

/**
 * An array of scalars, of any rank, off the heap or on a device. It goes from one call to the next
 * without being copied, between programs too. Close it to free its memory at once; calls that are
 * reading it finish first. After it is closed or consumed, only its type and shape can be read.
 */
public final class NdArray implements AutoCloseable {
  private final Value.Array value;
  private final Storage storage;
  private final Cleaner.Cleanable cleanable;

  NdArray(Value.Array value) {
    this.value = value;
    this.storage = new Storage(List.of(value));
    this.cleanable = storage.ownedBy(this);
  }

  /**
   * Views a segment as a row-major array, in the machine's byte order. Calls never change or
   * consume it, and its arena cannot be closed while one runs. On the CPU it is not copied, unless
   * it is on the heap, misaligned, of {@code bool}, or passed to a consuming parameter.
   */
  public static NdArray wrap(MemorySegment segment, ElementType element, long... shape) {
    var array =
        new Value.Array(
            element.primitive(), Arrays.stream(shape).boxed().toList(), new Foreign(segment));
    if (shape.length == 0
        || Arrays.stream(shape).anyMatch(size -> size < 0)
        || !fills(array, segment)) {
      throw new IllegalArgumentException(
          "a segment of %s bytes does not hold an array of type %s"
              .formatted(segment.byteSize(), Elements.describe(array.element(), array.shape())));
    }
    return new NdArray(array);
  }

  private static boolean fills(Value.Array array, MemorySegment segment) {
    try {
      return array.bytes() == segment.byteSize();
    } catch (ArithmeticException overflow) {
      return false;
    }
  }

  public ElementType elementType() {
    return ElementType.valueOf(value.element().name());
  }

  public long[] shape() {
    return value.shape().stream().mapToLong(Long::longValue).toArray();
  }

  public long byteSize() {
    return value.bytes();
  }

  /** Copies the elements to a Java array of this rank, or of rank 1 in row-major order. */
  public <T> T toArray(Class<T> type) {
    boolean flat = type.isArray() && !type.componentType().isArray();
    List<Long> shape = flat ? List.of(Elements.count(value.shape())) : value.shape();
    storage.acquire(this);
    try {
      return type.cast(
          Call.download(new Value.Array(value.element(), shape, value.buffer()), type));
    } finally {
      storage.release();
    }
  }

  /** Copies the elements to the start of a segment. */
  public void copyTo(MemorySegment destination) {
    if (destination.isReadOnly()) {
      throw new IllegalArgumentException("the destination is read-only");
    }
    storage.acquire(this);
    try {
      value.buffer().read(0, destination.asSlice(0, byteSize()));
    } finally {
      storage.release();
    }
  }

  @Override
  public void close() {
    cleanable.clean();
  }

  @Override
  public String toString() {
    return "NdArray " + Elements.describe(value.element(), value.shape());
  }

  Storage storage() {
    return storage;
  }

  boolean is(Leaf leaf) {
    return value.element() == leaf.primitive() && value.shape().size() == leaf.rank();
  }
}
