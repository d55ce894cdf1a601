package dev.jera.syntax;

import dev.jera.diagnostic.Span;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One item of a module type. Attributes on specifications have no meaning and are dropped. */
public sealed interface Specification {
  Span span();

  /** {@code val name parameters : type}. */
  record Value(
      Span span,
      String documentation,
      String name,
      List<TypeParameter> parameters,
      TypeExpression type)
      implements Specification {}

  /** {@code type name parameters}, abstract if it has no definition. */
  record TypeName(
      Span span,
      String documentation,
      String name,
      Lifting lifting,
      List<TypeParameter> parameters,
      @Nullable TypeExpression definition)
      implements Specification {}

  /** {@code module name : type}. */
  record Submodule(Span span, String documentation, String name, ModuleTypeExpression type)
      implements Specification {}

  /** {@code include type}. */
  record Include(Span span, ModuleTypeExpression type) implements Specification {}
}
