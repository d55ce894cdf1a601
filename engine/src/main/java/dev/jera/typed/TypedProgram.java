package dev.jera.typed;

import dev.jera.core.EntryPoint;
import dev.jera.core.ValueType;
import dev.jera.diagnostic.Span;
import dev.jera.util.Lists;
import java.util.List;
import java.util.Optional;

/**
 * A program that has been checked.
 *
 * @param definitions what the entry points reach, each after the others that it mentions
 * @param fickleSize the place of a size that may not have one value. See Note [Fickle sizes].
 */
public record TypedProgram(
    List<Definition> definitions, List<Entry> entries, Optional<Span> fickleSize) {
  /** The program with no other entry point than this one, or as it is if it lacks that. */
  public TypedProgram only(String name) {
    List<Entry> named = Lists.filter(entries, entry -> entry.name().equals(name));
    return named.isEmpty() ? this : new TypedProgram(definitions, named, fickleSize);
  }

  /**
   * An entry point. It has a parameter for each arrow in its definition's type, which may be more
   * than the definition has patterns. The definition has no type parameters, and each of its size
   * parameters is a dimension of some parameter.
   */
  public record Entry(
      String name,
      String documentation,
      Symbol definition,
      List<EntryPoint.Parameter> parameters,
      ValueType result) {}
}
