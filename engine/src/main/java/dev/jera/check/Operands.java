package dev.jera.check;

import dev.jera.diagnostic.Span;
import dev.jera.typed.Selector;
import dev.jera.typed.Term;
import dev.jera.util.Lists;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The terms directly inside a term, in written order. */
final class Operands {
  private Operands() {}

  /** Leaves out whatever is in the scope of a binder: the bodies of functions, lets and cases. */
  static List<Term> of(Term term) {
    return switch (term) {
      case Term.Scalar _, Term.Text _, Term.Variable _, Term.Hole _, Term.Lambda _, Term.Let _ ->
          List.of();
      case Term.Product it -> List.copyOf(it.fields().values());
      case Term.Array it -> it.elements();
      case Term.Range it -> present(it.first(), it.second(), it.end());
      case Term.Constructor it -> it.payload();
      case Term.Select it -> Lists.concat(List.of(it.target()), of(it.selector()));
      case Term.Update it ->
          Lists.concat(Lists.flatMap(it.path(), Operands::of), List.of(it.value(), it.target()));
      case Term.Apply it -> Lists.concat(List.of(it.function()), it.arguments());
      case Term.Negate it -> List.of(it.operand());
      case Term.Not it -> List.of(it.operand());
      case Term.Coerce it -> List.of(it.value());
      case Term.If it -> List.of(it.condition(), it.whenTrue(), it.whenFalse());
      case Term.Loop it -> List.of(it.initial());
      case Term.Match it -> List.of(it.scrutinee());
      case Term.Assert it -> List.of(it.condition(), it.body());
      case Term.Attributed it -> List.of(it.body());
      case Term.Measure it -> List.of(it.value());
      case Term.Remember it -> List.of(it.value());
    };
  }

  static List<Term> of(Selector selector) {
    return switch (selector) {
      case Selector.Field _ -> List.of();
      case Selector.Index index ->
          Lists.flatMap(
              index.subscripts(),
              subscript ->
                  switch (subscript) {
                    case Selector.At at -> List.of(at.index());
                    case Selector.Slice slice ->
                        present(slice.start(), slice.end(), slice.stride());
                  });
    };
  }

  /** Where the value of a term is written: after its {@code let}s. */
  static Span last(Term term) {
    if (term instanceof Term.Measure measure) {
      return last(measure.value());
    }
    return term instanceof Term.Let let ? last(let.body()) : term.span();
  }

  private static List<Term> present(
      @Nullable Term first, @Nullable Term second, @Nullable Term third) {
    return Stream.of(first, second, third).filter(Objects::nonNull).toList();
  }
}
