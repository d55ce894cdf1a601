package dev.jera.cli.data;

import dev.jera.core.ValueType;
import dev.jera.runtime.Types;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;

/** A value of any type that can cross an entry point, as its leaves. */
public record Typed<L>(ValueType type, List<L> leaves) {
  public static Typed<Data> of(Data data) {
    return new Typed<>(Types.of(data.leaf()), List.of(data));
  }

  /** Deals leaves out to values of the given types. */
  public static <L> List<Typed<L>> split(List<ValueType> types, List<L> leaves) {
    var parts = new ArrayList<Typed<L>>();
    int start = 0;
    for (ValueType type : types) {
      int end = start + type.leaves().size();
      parts.add(new Typed<>(type, leaves.subList(start, end)));
      start = end;
    }
    return parts;
  }

  /** The fields of a record or a tuple, by name. */
  public SequencedMap<String, Typed<L>> fields() {
    if (!(Types.visible(type) instanceof ValueType.Product(List<ValueType.Field> fields))) {
      throw new BadInput("a value of type " + Types.name(type) + " has no fields");
    }
    var values = new LinkedHashMap<String, Typed<L>>();
    Lists.pairwise(
        Lists.map(fields, ValueType.Field::name),
        split(Lists.map(fields, ValueType.Field::type), leaves),
        values::put);
    return values;
  }

  public Typed<L> field(String name) {
    Typed<L> field = fields().get(name);
    if (field == null) {
      throw new BadInput("a value of type " + Types.name(type) + " has no field " + name);
    }
    return field;
  }

  /** The type of an array's rows. */
  public ValueType rowType() {
    if (Types.visible(type) instanceof ValueType.Array array) {
      return array.row();
    }
    throw new BadInput("a value of type " + Types.name(type) + " is not an array");
  }
}
