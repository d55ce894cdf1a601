package dev.jera.cli.data;

import dev.jera.core.ValueType.Leaf;
import dev.jera.runtime.Buffer;
import dev.jera.runtime.Elements;
import dev.jera.runtime.Executable;
import dev.jera.runtime.HostBuffer;
import dev.jera.runtime.Value;
import dev.jera.scalar.Constant;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** A scalar or a row-major array of scalars, in host memory. */
public record Data(Primitive element, List<Long> shape, MemorySegment bytes) {
  private static final long PIECE_BYTES = 16 << 20;

  public static Data of(Constant scalar) {
    MemorySegment bytes = MemorySegment.ofArray(new byte[scalar.type().bytes()]);
    Elements.set(bytes, scalar.type(), 0, scalar.bits());
    return new Data(scalar.type(), List.of(), bytes);
  }

  /** A value of zeros. */
  public static Data allocate(Primitive element, List<Long> shape, Arena arena) {
    return new Data(element, shape, arena.allocate(byteSize(element, shape), Long.BYTES));
  }

  /** The array that has the given rows, which must have one type and shape. */
  public static Data stack(List<Data> rows, Arena arena) {
    Data first = rows.getFirst();
    Data all =
        allocate(first.element, Lists.concat(List.of((long) rows.size()), first.shape), arena);
    for (int i = 0; i < rows.size(); i++) {
      all.row(i).copyFrom(rows.get(i));
    }
    return all;
  }

  /** A back end's value, without a copy where it is on the host. Valid while the value is. */
  public static Data viewOf(Value value, Arena arena) {
    return value instanceof Value.Array array && array.buffer() instanceof HostBuffer host
        ? new Data(array.element(), array.shape(), host.segment().asSlice(0, array.bytes()))
        : copyOf(value, arena);
  }

  public static Data copyOf(Value value, Arena arena) {
    return switch (value) {
      case Value.Scalar scalar -> of(scalar.constant());
      case Value.Array array -> {
        Data copy = allocate(array.element(), array.shape(), arena);
        array.buffer().read(0, copy.bytes);
        yield copy;
      }
    };
  }

  public static long byteSize(Primitive element, List<Long> shape) {
    try {
      return Math.multiplyExact(Elements.count(shape), element.bytes());
    } catch (ArithmeticException overflow) {
      throw new BadInput("no array can be as large as " + Elements.describe(element, shape));
    }
  }

  /** A copy in a back end's memory, which the caller owns. */
  public Value upload(Executable executable) {
    if (shape.isEmpty()) {
      return new Value.Scalar(get(0));
    }
    Buffer buffer = executable.allocate(bytes.byteSize());
    writeTo(buffer);
    return new Value.Array(element, shape, buffer);
  }

  /** The pages of a mapped file are let go on the way, so that its contents are not held twice. */
  void writeTo(Buffer buffer) {
    for (long at = 0; at < bytes.byteSize(); at += PIECE_BYTES) {
      MemorySegment piece = bytes.asSlice(at, Math.min(PIECE_BYTES, bytes.byteSize() - at));
      buffer.write(at, piece);
      if (piece.isMapped()) {
        piece.unload();
      }
    }
  }

  public Leaf leaf() {
    return new Leaf(element, shape.size());
  }

  public long count() {
    return bytes.byteSize() / element.bytes();
  }

  public Constant get(long index) {
    return Elements.get(bytes, element, index);
  }

  /** A view of one row. */
  public Data row(long index) {
    if (shape.isEmpty() || index < 0 || index >= shape.getFirst()) {
      throw new BadInput("index " + index + " is out of bounds for a value of type " + type());
    }
    long size = bytes.byteSize() / shape.getFirst();
    return new Data(element, Lists.drop(shape, 1), bytes.asSlice(index * size, size));
  }

  public void copyFrom(Data source) {
    if (!source.type().equals(type())) {
      throw new BadInput("expected a value of type " + type() + ", not " + source.type());
    }
    bytes.copyFrom(source.bytes);
  }

  /** The type with its sizes. */
  public String type() {
    return Elements.describe(element, shape);
  }
}
