package dev.jera;

import dev.jera.core.ValueType;
import dev.jera.runtime.Frame;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Chooses a codec by the class of each argument, and gives results their natural Java type. */
final class UntypedCodec implements Codec {
  private final ValueType type;
  private final Map<Class<?>, Codec> arguments = new ConcurrentHashMap<>();
  private volatile @Nullable Codec result;

  UntypedCodec(ValueType type) {
    this.type = type;
  }

  @Override
  public void put(Object value, Frame frame, int at, Call call) {
    Class<?> java =
        switch (value) {
          case List<?> _ -> List.class;
          case Map<?, ?> _ -> Map.class;
          case Enum<?> constant -> constant.getDeclaringClass();
          default -> value.getClass();
        };
    if (java == Object.class) {
      throw Mismatch.between(type, java);
    }
    arguments
        .computeIfAbsent(java, _ -> Codec.of(type, java, Direction.ARGUMENT))
        .put(value, frame, at, call);
  }

  @Override
  public Object get(Frame frame, int at, Call call) {
    Codec codec = result;
    if (codec == null) {
      codec = Codec.of(type, JavaTypes.natural(type), Direction.RESULT);
      result = codec;
    }
    return codec.get(frame, at, call);
  }
}
