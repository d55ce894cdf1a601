package dev.jera.core;

import dev.jera.util.Lists;
import java.util.List;

/**
 * A function that the host may call. A value crosses the boundary as the leaves of its {@link
 * ValueType}. In the definition's parameters and results, a scalar leaf is one variable, and an
 * array leaf is one {@code i64} for each dimension and then the array.
 *
 * @param definition the name of the definition that implements it
 * @param attributes as written, without their brackets
 */
public record EntryPoint(
    String name,
    String definition,
    String documentation,
    List<String> attributes,
    List<Parameter> parameters,
    ValueType result) {
  /** A parameter. The definition may overwrite the arrays of one that is consumed. */
  public record Parameter(String name, ValueType type, boolean consumed) {}

  public List<ValueType.Leaf> parameterLeaves() {
    return Lists.flatMap(parameters, parameter -> parameter.type().leaves());
  }
}
