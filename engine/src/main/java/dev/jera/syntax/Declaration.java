package dev.jera.syntax;

import dev.jera.diagnostic.Span;
import java.util.List;

/** One declaration of a file or a module. A missing documentation comment is empty. */
public sealed interface Declaration {
  Span span();

  /** A function or a constant. {@code entry} tells the keyword, and is not set by the name main. */
  record Value(
      Span span,
      String documentation,
      List<Attribute> attributes,
      boolean entry,
      Binding.Definition definition)
      implements Declaration {}

  /** {@code type name parameters = definition}. */
  record TypeAlias(
      Span span,
      String documentation,
      String name,
      Lifting lifting,
      List<TypeParameter> parameters,
      TypeExpression definition)
      implements Declaration {}

  /** {@code module name = body}. Parameters and a signature are written into the body. */
  record ModuleBinding(Span span, String documentation, String name, ModuleExpression body)
      implements Declaration {}

  /** {@code module type name = body}. */
  record ModuleTypeBinding(Span span, String documentation, String name, ModuleTypeExpression body)
      implements Declaration {}

  /** {@code open module}. The parser writes {@code import "f"} as {@code local open import "f"}. */
  record Open(Span span, ModuleExpression module) implements Declaration {}

  /** {@code local declaration}. */
  record Local(Span span, Declaration declaration) implements Declaration {}
}
