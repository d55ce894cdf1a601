package dev.jera;

import dev.jera.core.EntryPoint;
import dev.jera.runtime.Types;
import dev.jera.util.Lists;
import java.util.List;

/** An entry point's name, types and doc comment. Types are in Futhark's notation. */
public record Signature(
    String name, List<Parameter> parameters, String result, String documentation) {
  /** A parameter. An {@link NdArray} or {@link Opaque} that is consumed cannot be used again. */
  public record Parameter(String name, String type, boolean consumed) {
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
                one -> new Parameter(one.name(), Types.declared(one.type()), one.consumed()))),
        Types.declared(entry.result()),
        entry.documentation());
  }

  @Override
  public String toString() {
    return name + String.join("", Lists.map(parameters, one -> " " + one)) + ": " + result;
  }
}
