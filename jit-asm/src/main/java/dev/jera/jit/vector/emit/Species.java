package dev.jera.jit.vector.emit;

import dev.jera.jit.vector.machine.Shape;
import dev.jera.scalar.Primitive;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.ShortVector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorShape;
import jdk.incubator.vector.VectorSpecies;

/** The Vector API's classes and objects for each shape. */
public final class Species {
  private Species() {}

  /** The size of this machine's vectors. */
  public static int preferredBytes() {
    return Math.min(VectorShape.preferredShape().vectorBitSize(), 512) / Byte.SIZE;
  }

  static VectorSpecies<?> of(Shape shape) {
    return VectorSpecies.of(
        laneType(shape.element()), VectorShape.forBitSize(shape.bytes() * Byte.SIZE));
  }

  static Class<?> laneType(Primitive element) {
    return switch (element) {
      case BOOL, I8, U8 -> byte.class;
      case I16, U16, F16 -> short.class;
      case I32, U32 -> int.class;
      case I64, U64 -> long.class;
      case F32 -> float.class;
      case F64 -> double.class;
    };
  }

  /** The most specific class that generated code may name. */
  static Class<?> publicType(Shape shape) {
    if (shape.isMask()) {
      return VectorMask.class;
    }
    return switch (shape.element()) {
      case BOOL, I8, U8 -> ByteVector.class;
      case I16, U16, F16 -> ShortVector.class;
      case I32, U32 -> IntVector.class;
      case I64, U64 -> LongVector.class;
      case F32 -> FloatVector.class;
      case F64 -> DoubleVector.class;
    };
  }

  /** C2 expands an operation only once the classes of its vectors have been initialised. */
  static Class<?> exactType(Shape shape) {
    Object sample = shape.isMask() ? of(shape).maskAll(false) : of(shape).zero();
    return sample.getClass();
  }

  static Class<?> shuffleType(Shape shape) {
    return of(shape).iotaShuffle(0, 1, false).getClass();
  }

  /** The vector or mask with the given bits in its lanes. */
  static Object constant(Shape shape, List<Long> lanes) {
    if (shape.isMask()) {
      boolean[] set = new boolean[lanes.size()];
      for (int lane = 0; lane < set.length; lane++) {
        set[lane] = lanes.get(lane) != 0;
      }
      return of(shape).loadMask(set, 0);
    }
    ByteBuffer bytes =
        ByteBuffer.allocate(shape.bytes() + Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    for (int lane = 0; lane < lanes.size(); lane++) {
      bytes.putLong(lane * shape.element().bytes(), lanes.get(lane));
    }
    return of(shape)
        .fromMemorySegment(MemorySegment.ofArray(bytes.array()), 0, ByteOrder.LITTLE_ENDIAN);
  }
}
