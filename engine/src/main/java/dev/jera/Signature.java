package dev.jera;

import dev.jera.core.EntryPoint;
import dev.jera.core.ValueType;
import dev.jera.runtime.Types;
import dev.jera.util.Lists;
import java.util.List;

/** An entry point's name, types and doc comment. Types are in Futhark's notation. */
public record Signature(
    String name,
    List<Parameter> parameters,
    String result,
    Structure resultStructure,
    String documentation) {
  /** A parameter. An {@link NdArray} or {@link Opaque} that is consumed cannot be used again. */
  public record Parameter(String name, String type, Structure structure, boolean consumed) {
    @Override
    public String toString() {
      return "(" + name + ": " + (consumed ? "*" : "") + type + ")";
    }
  }

  static Signature of(EntryPoint entry) {
    return new Signature(
        entry.name(),
        List.copyOf(
            Lists.map(
                entry.parameters(),
                one ->
                    new Parameter(
                        one.name(),
                        Types.declared(one.type()),
                        structure(one.type()),
                        one.consumed()))),
        Types.declared(entry.result()),
        structure(entry.result()),
        entry.documentation());
  }

  private static Structure structure(ValueType type) {
    return switch (Types.visible(type)) {
      case ValueType.Scalar scalar ->
          new Structure.Scalar(ElementType.valueOf(scalar.primitive().name()));
      case ValueType.Array array -> new Structure.Array(array.size(), structure(array.row()));
      case ValueType.Product product ->
          new Structure.Product(
              product.fields().stream()
                  .map(field -> new Structure.Field(field.name(), structure(field.type())))
                  .toList(),
              product.isTuple());
      case ValueType.Sum _, ValueType.Named _ -> new Structure.Other(Types.name(type));
    };
  }

  @Override
  public String toString() {
    return name + String.join("", Lists.map(parameters, one -> " " + one)) + ": " + result;
  }
}
