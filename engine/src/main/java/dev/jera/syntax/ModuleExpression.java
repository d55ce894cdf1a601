package dev.jera.syntax;

import dev.jera.diagnostic.Span;
import java.util.List;

/** A module as written. */
public sealed interface ModuleExpression {
  Span span();

  /** A module by its name. */
  record Named(Span span, QualifiedName name) implements ModuleExpression {}

  /** Declarations in braces. */
  record Structure(Span span, List<Declaration> declarations) implements ModuleExpression {}

  /** {@code import "path"}. */
  record Import(Span span, String path) implements ModuleExpression {}

  /** {@code module : type}. */
  record Ascription(Span span, ModuleExpression module, ModuleTypeExpression type)
      implements ModuleExpression {}

  /** {@code \(parameter: type) -> body}. A result type is an ascription of the body. */
  record Lambda(Span span, String parameter, ModuleTypeExpression type, ModuleExpression body)
      implements ModuleExpression {}

  /** A parametric module with one argument. */
  record Apply(Span span, ModuleExpression function, ModuleExpression argument)
      implements ModuleExpression {}
}
