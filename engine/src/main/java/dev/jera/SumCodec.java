package dev.jera;

import dev.jera.core.ValueType;
import dev.jera.core.ValueType.Leaf;
import dev.jera.runtime.Frame;
import dev.jera.runtime.Types;
import dev.jera.util.Lists;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Sums, as {@link Variant}s, enums or sealed interfaces of records, matched by name. */
final class SumCodec implements Codec {
  /**
   * The Java side of one constructor.
   *
   * @param payload gives what the codec takes apart
   * @param value turns what the codec has put together into the result
   */
  private record Case(
      Predicate<Object> matches,
      Codec codec,
      UnaryOperator<Object> payload,
      UnaryOperator<Object> value) {}

  private final ValueType.Sum type;
  private final List<Leaf> leaves;
  private final int[] offsets;
  private final Map<Integer, Case> cases = new TreeMap<>();

  private SumCodec(ValueType.Sum type) {
    this.type = type;
    this.leaves = type.leaves();
    this.offsets = new int[type.constructors().size()];
    for (int tag = 0; tag < offsets.length; tag++) {
      offsets[tag] = tag == 0 ? 1 : offsets[tag - 1] + Frame.width(payload(tag - 1).leaves());
    }
  }

  static SumCodec of(ValueType.Sum type, Class<?> java, Direction direction) {
    var codec = new SumCodec(type);
    if (java == Variant.class) {
      for (int tag = 0; tag < codec.offsets.length; tag++) {
        codec.addVariant(tag, direction);
      }
    } else if (java.isEnum()) {
      for (Object constant : java.getEnumConstants()) {
        codec.addConstant((Enum<?>) constant);
      }
    } else if (java.isSealed() || java.isRecord()) {
      for (Class<?> record :
          java.isRecord() ? List.of(java) : List.of(java.getPermittedSubclasses())) {
        codec.addRecord(record, direction);
      }
    }
    if (codec.cases.size() < (direction == Direction.RESULT ? codec.offsets.length : 1)) {
      throw Mismatch.between(type, java);
    }
    return codec;
  }

  private void addVariant(int tag, Direction direction) {
    String name = type.constructors().get(tag).name();
    cases.put(
        tag,
        new Case(
            variant -> ((Variant) variant).name().equals(name),
            ProductCodec.of(payload(tag), List.class, direction),
            variant -> ((Variant) variant).payload(),
            parts -> new Variant(name, List.copyOf((List<?>) parts))));
  }

  private void addConstant(Enum<?> constant) {
    int tag = tag(constant.name());
    if (!payload(tag).fields().isEmpty()) {
      throw new Mismatch("the enum constant " + constant.name() + " cannot carry a payload");
    }
    Codec nothing = ProductCodec.of(payload(tag), List.class, Direction.RESULT);
    cases.put(tag, new Case(constant::equals, nothing, _ -> List.of(), _ -> constant));
  }

  private void addRecord(Class<?> record, Direction direction) {
    int tag = tag(record.getSimpleName());
    Codec parts = ProductCodec.of(payload(tag), record, direction);
    cases.put(tag, new Case(record::isInstance, parts, value -> value, value -> value));
  }

  private int tag(String name) {
    int tag = JavaTypes.find(Lists.map(type.constructors(), ValueType.Constructor::name), name);
    if (tag < 0) {
      throw noConstructor(name);
    }
    return tag;
  }

  private Mismatch noConstructor(String name) {
    return new Mismatch(Types.name(type) + " has no constructor for " + name);
  }

  private ValueType.Product payload(int tag) {
    return ProductCodec.tuple(type.constructors().get(tag).payload());
  }

  @Override
  public void put(Object value, Frame frame, int at, Call call) {
    for (Map.Entry<Integer, Case> entry : cases.entrySet()) {
      Case chosen = entry.getValue();
      if (chosen.matches.test(value)) {
        Codec.putBlank(leaves, frame, at);
        frame.word(at, entry.getKey());
        chosen.codec.put(chosen.payload.apply(value), frame, at + offsets[entry.getKey()], call);
        return;
      }
    }
    throw noConstructor(((Variant) value).name());
  }

  @Override
  public Object get(Frame frame, int at, Call call) {
    int tag = (int) frame.word(at);
    Case chosen = Objects.requireNonNull(cases.get(tag));
    return chosen.value.apply(chosen.codec.get(frame, at + offsets[tag], call));
  }
}
