package dev.jera.syntax;

import dev.jera.diagnostic.Span;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A module type as written. */
public sealed interface ModuleTypeExpression {
  Span span();

  /** A module type by its name. */
  record Named(Span span, QualifiedName name) implements ModuleTypeExpression {}

  /** Specifications in braces. */
  record Specifications(Span span, List<Specification> specifications)
      implements ModuleTypeExpression {}

  /** {@code base with name parameters = definition}. */
  record Refinement(
      Span span,
      ModuleTypeExpression base,
      QualifiedName name,
      List<TypeParameter> parameters,
      TypeExpression definition)
      implements ModuleTypeExpression {}

  /** {@code parameter -> result} or {@code (name: parameter) -> result}. */
  record Arrow(
      Span span, @Nullable String name, ModuleTypeExpression parameter, ModuleTypeExpression result)
      implements ModuleTypeExpression {}
}
