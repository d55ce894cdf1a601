package dev.jera;

import dev.jera.core.ValueType;
import dev.jera.core.ValueType.Leaf;
import dev.jera.runtime.Frame;
import dev.jera.runtime.Types;
import dev.jera.runtime.Value;
import java.util.List;

/** Arrays that stay where they are. */
final class NdArrayCodec implements Codec {
  private final ValueType type;
  private final List<Leaf> leaves;

  NdArrayCodec(ValueType type) {
    this.type = type;
    this.leaves = type.leaves();
  }

  @Override
  public void put(Object value, Frame frame, int at, Call call) {
    NdArray array = (NdArray) value;
    if (!array.is(leaves.getFirst())) {
      throw new Mismatch(array + " cannot stand for " + Types.name(type));
    }
    frame.put(at, call.lease(array.storage(), array));
  }

  @Override
  public Object get(Frame frame, int at, Call call) {
    return new NdArray((Value.Array) call.keep(frame.get(at, leaves).getFirst()));
  }
}
