package dev.jera.cli.server;

import dev.jera.cli.data.BadInput;
import dev.jera.core.EntryPoint;
import dev.jera.core.ValueType;
import dev.jera.runtime.Types;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The types that a program's entry points mention, under the names that the protocol gives them.
 */
final class Catalogue {
  private final Map<String, ValueType> types = new TreeMap<>();

  Catalogue(List<EntryPoint> entryPoints) {
    Arrays.stream(Primitive.values()).forEach(primitive -> add(new ValueType.Scalar(primitive)));
    for (EntryPoint entry : entryPoints) {
      entry.parameters().forEach(parameter -> add(parameter.type()));
      add(entry.result());
    }
  }

  static String name(ValueType type) {
    return Types.name(Types.isPlain(type) ? Types.of(type.leaves().getFirst()) : type);
  }

  static String kind(ValueType type) {
    return switch (Types.visible(type)) {
      case ValueType.Scalar _ -> "primitive";
      case ValueType.Array _ -> "array";
      case ValueType.Product _ -> "record";
      case ValueType.Sum _ -> "sum";
      case ValueType.Named _ -> "opaque";
    };
  }

  static int rank(ValueType type) {
    require(type, "array");
    ValueType row = ((ValueType.Array) Types.visible(type)).row();
    return Types.visible(row) instanceof ValueType.Array ? 1 + rank(row) : 1;
  }

  /** What is left of an array when all its dimensions are indexed. */
  static ValueType element(ValueType type) {
    return Types.visible(type) instanceof ValueType.Array array ? element(array.row()) : type;
  }

  /** The fields of a record, or the arrays that an array of records unzips to. */
  static List<ValueType.Field> fields(ValueType type) {
    if (Types.visible(type) instanceof ValueType.Array array) {
      return Lists.map(
          fields(array.row()),
          field -> new ValueType.Field(field.name(), new ValueType.Array("", field.type())));
    }
    require(type, "record");
    return ((ValueType.Product) Types.visible(type)).fields();
  }

  static List<ValueType.Constructor> constructors(ValueType type) {
    require(type, "sum");
    return ((ValueType.Sum) Types.visible(type)).constructors();
  }

  static void require(ValueType type, String kind) {
    if (!kind(type).equals(kind)) {
      throw new BadInput("the kind of " + name(type) + " is " + kind(type) + ", not " + kind);
    }
  }

  List<String> names() {
    return List.copyOf(types.keySet());
  }

  ValueType find(String name) {
    ValueType type = types.get(name);
    if (type == null) {
      throw new BadInput("there is no type " + name);
    }
    return type;
  }

  private void add(ValueType type) {
    if (types.putIfAbsent(name(type), type) != null) {
      return;
    }
    add(element(type));
    if (Types.visible(element(type)) instanceof ValueType.Product) {
      fields(type).forEach(field -> add(field.type()));
    } else if (Types.visible(type) instanceof ValueType.Sum sum) {
      sum.constructors().forEach(constructor -> constructor.payload().forEach(this::add));
    }
  }
}
