package dev.jera;

import dev.jera.core.ValueType;
import dev.jera.core.ValueType.Leaf;
import dev.jera.runtime.Frame;
import dev.jera.runtime.Types;
import dev.jera.scalar.Primitive;
import java.lang.reflect.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Moves values of one Futhark type and one Java type in and out of a {@link Frame}. A size that a
 * Java value leaves open, inside an empty array or an unused constructor, is {@link #UNKNOWN}.
 */
interface Codec {
  long UNKNOWN = -1;

  /** Stores a value's leaves from a position on. */
  void put(Object value, Frame frame, int at, Call call);

  Object get(Frame frame, int at, Call call);

  /** Which way values go. Some Java types serve only as arguments. */
  enum Direction {
    ARGUMENT,
    RESULT
  }

  /** The codec for two types, or a {@link Mismatch}. */
  static Codec of(ValueType type, Type java, Direction direction) {
    Class<?> raw = JavaTypes.raw(java);
    if (raw == Object.class) {
      return new UntypedCodec(type);
    }
    if (raw == Opaque.class) {
      return new OpaqueCodec(type);
    }
    return switch (Types.visible(type)) {
      case ValueType.Scalar scalar -> ScalarCodec.of(scalar.primitive(), raw, direction);
      case ValueType.Array array -> ofArray(array, java, direction);
      case ValueType.Product product -> ProductCodec.of(product, java, direction);
      case ValueType.Sum sum -> SumCodec.of(sum, raw, direction);
      case ValueType.Named _ -> throw Mismatch.between(type, java);
    };
  }

  private static Codec ofArray(ValueType.Array type, Type java, Direction direction) {
    Class<?> raw = JavaTypes.raw(java);
    if (raw == NdArray.class && Types.isPlain(type)) {
      return new NdArrayCodec(type);
    }
    if (Types.visible(type.row()) instanceof ValueType.Scalar(Primitive element)) {
      if (direction == Direction.ARGUMENT && SegmentCodec.accepts(raw, element)) {
        return new SegmentCodec(element);
      }
      if (raw.isArray() && raw.componentType().isPrimitive()) {
        return FlatArrayCodec.of(element, raw).orElseThrow(() -> Mismatch.between(type, java));
      }
    }
    if (!raw.isArray() && raw != List.class) {
      throw Mismatch.between(type, java);
    }
    return new RowsCodec(type, raw, of(type.row(), JavaTypes.element(java), direction));
  }

  /** Stores a value that came from the user, and so may be {@code null}. */
  default void putChecked(@Nullable Object value, Frame frame, int at, Call call) {
    if (value == null) {
      throw new Mismatch("Futhark has no null");
    }
    put(value, frame, at, call);
  }

  /** Stores leaves that hold nothing. */
  static void putBlank(List<Leaf> leaves, Frame frame, int at) {
    for (Leaf leaf : leaves) {
      for (int axis = 0; axis < leaf.rank(); axis++) {
        frame.word(at++, UNKNOWN);
      }
      if (leaf.rank() == 0) {
        frame.word(at++, 0);
      } else {
        frame.buffer(at++, Foreign.NOTHING);
      }
    }
  }
}
