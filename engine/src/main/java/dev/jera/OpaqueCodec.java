package dev.jera;

import dev.jera.core.ValueType;
import dev.jera.core.ValueType.Leaf;
import dev.jera.runtime.Frame;
import dev.jera.runtime.Types;
import dev.jera.util.Lists;
import java.util.List;

/** Values of any type that stay where they are. */
final class OpaqueCodec implements Codec {
  private final String name;
  private final String identity;
  private final List<Leaf> leaves;

  OpaqueCodec(ValueType type) {
    this.name = Types.name(type);
    this.identity = Types.identity(type);
    this.leaves = type.leaves();
  }

  @Override
  public void put(Object value, Frame frame, int at, Call call) {
    Opaque opaque = (Opaque) value;
    if (!opaque.identity().equals(identity)) {
      throw new Mismatch(
          opaque.type().equals(name)
              ? "it was made when " + name + " had another definition"
              : opaque + " cannot stand for " + name);
    }
    frame.put(at, call.lease(opaque.storage(), opaque));
  }

  @Override
  public Object get(Frame frame, int at, Call call) {
    return new Opaque(name, identity, Lists.map(frame.get(at, leaves), call::keep));
  }
}
