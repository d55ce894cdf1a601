package dev.jera.syntax;

import dev.jera.diagnostic.Span;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One {@code let}. The parser writes {@code let a[i] = v} as {@code let a = a with [i] = v}. */
public sealed interface Binding {
  Span span();

  /** {@code let [sizes] pattern = value}. */
  record Value(Span span, List<TypeParameter.OfSize> sizes, Pattern pattern, Expression value)
      implements Binding {}

  /** A local function, or what {@code def} and {@code entry} define. The span is the name's. */
  record Definition(
      Span span,
      String name,
      List<TypeParameter> typeParameters,
      List<Pattern> parameters,
      @Nullable TypeExpression result,
      Expression body)
      implements Binding {}
}
