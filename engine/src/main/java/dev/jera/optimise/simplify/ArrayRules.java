package dev.jera.optimise.simplify;

import dev.jera.core.Atom;
import dev.jera.core.Atom.Literal;
import dev.jera.core.Expression;
import dev.jera.core.Expression.ArrayOf;
import dev.jera.core.Expression.Concatenate;
import dev.jera.core.Expression.Copy;
import dev.jera.core.Expression.Index;
import dev.jera.core.Expression.Opaque;
import dev.jera.core.Expression.Reshape;
import dev.jera.core.Expression.Transpose;
import dev.jera.core.Expression.Update;
import dev.jera.core.Type;
import dev.jera.core.Variable;
import dev.jera.optimise.analysis.Overwrites;
import dev.jera.optimise.analysis.Statements;
import dev.jera.scalar.Operator;
import dev.jera.util.Lists;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rules for views, copies and literals. Each takes simplified operands and gives the result. */
final class ArrayRules {
  /** The longest array literal whose elements are kept apart as scalars. */
  static final int TINY = 16;

  /** The longest array literal in which a variable position is found by comparing with each. */
  static final int SEARCHED = 4;

  private final Simplifier simplifier;
  private final Scopes scopes;
  private final Overwrites overwrites;

  ArrayRules(Simplifier simplifier) {
    this.simplifier = simplifier;
    this.scopes = simplifier.scopes;
    this.overwrites = simplifier.overwrites;
  }

  Atom apply(Variable old, Expression expression) {
    boolean stable = overwrites.isStable(old);
    Atom simpler =
        switch (expression) {
          case Transpose transpose -> transpose(transpose.array(), transpose.order());
          case Reshape reshape -> reshape(reshape.array(), reshape.shape());
          case Copy copy -> copy(copy.array(), stable);
          case Update update -> update(update, stable);
          case Concatenate concatenate -> concatenate(concatenate, stable);
          case ArrayOf literal -> literal(literal.row(), literal.rows(), stable);
          default -> null;
        };
    return simpler == null
        ? scopes.let(old.name(), simplifier.type(old.type()), expression)
        : simpler;
  }

  /** An array literal, which is shared and hoisted unless it will be overwritten. */
  Variable literal(Type row, List<Atom> rows, boolean stable) {
    Type type = row.arrayOf(List.of(Atom.of(rows.size())));
    if (rows.size() == 1
        && rows.getFirst() instanceof Variable only
        && only.isArray()
        && stable
        && overwrites.isStable(only)
        && !isView(only)) {
      return reshape(only, type.shape());
    }
    var literal = new ArrayOf(row, rows);
    return stable ? scopes.share("array", type, literal, rows) : scopes.let("array", type, literal);
  }

  /** The elements of a short array of scalars that is written out. Otherwise none. */
  List<Atom> elements(Atom array) {
    return scopes.definition(array) instanceof ArrayOf(Type row, List<Atom> rows)
            && row.rank() == 0
            && rows.size() <= TINY
        ? rows
        : List.of();
  }

  /** A view is shared, and is as stable as what it shows. */
  Variable view(Variable array, Type type, Expression expression) {
    Variable view = scopes.share(array.name(), type, expression, List.of(array));
    if (view.isArray()) {
      overwrites.inherit(array, view);
    }
    return view;
  }

  private Variable transpose(Variable array, List<Integer> order) {
    if (scopes.definition(array) instanceof Transpose inner) {
      return transpose(inner.array(), Lists.map(order, inner.order()::get));
    }
    var type = new Type(array.primitive(), Lists.map(order, array.shape()::get));
    return order.equals(Lists.tabulate(order.size(), k -> k))
        ? array
        : view(array, type, new Transpose(array, order));
  }

  private Variable reshape(Variable array, List<Atom> shape) {
    if (scopes.definition(array) instanceof Reshape inner) {
      return reshape(inner.array(), shape);
    }
    boolean same =
        array.shape().size() == shape.size()
            && (shape.size() == 1
                || Lists.map(array.shape(), simplifier.facts::canonical).equals(shape));
    return same
        ? array
        : view(array, new Type(array.primitive(), shape), new Reshape(array, shape));
  }

  /** A copy is idle if neither side is ever overwritten, unless it changes the layout. */
  Variable copy(Variable array, boolean stable) {
    Expression source = scopes.definition(array);
    if (source instanceof Copy(Variable original) && overwrites.isStable(original)) {
      return copy(original, stable);
    }
    if (stable && overwrites.isStable(array) && !isView(array)) {
      return array;
    }
    List<Atom> elements = elements(array);
    return elements.isEmpty() ? scopes.copy(array) : literal(array.type().row(1), elements, stable);
  }

  private boolean isView(Variable array) {
    return switch (scopes.definition(array)) {
      case Transpose _, Opaque _ -> true;
      case Reshape reshape -> isView(reshape.array());
      case Index index ->
          isView(index.array())
              || Statements.leadingIndices(index.subscripts()).size() < index.subscripts().size();
      case null, default -> false;
    };
  }

  /** The array before a copy that nobody needs, because the value is copied again. */
  Atom uncopied(Atom value) {
    return scopes.definition(value) instanceof Copy(Variable original)
            && overwrites.isStable(original)
        ? original
        : value;
  }

  /** An update of a short literal is another literal. */
  private @Nullable Atom update(Update update, boolean stable) {
    List<Atom> elements = elements(update.array());
    List<Atom> place = Statements.leadingIndices(update.subscripts());
    if (elements.isEmpty()
        || place.isEmpty()
        || !(place.getFirst() instanceof Literal || elements.size() <= SEARCHED)) {
      return null;
    }
    Scalars scalars = simplifier.scalars;
    List<Atom> changed =
        Lists.tabulate(
            elements.size(),
            k -> {
              Atom here = scalars.apply(Operator.EQUAL, place.getFirst(), Atom.of(k));
              return scalars.apply(Operator.SELECT, here, update.value(), elements.get(k));
            });
    return literal(update.value().type(), changed, stable);
  }

  /** Joins nested concatenations into one, and short literals into a literal. */
  private @Nullable Atom concatenate(Concatenate concatenate, boolean stable) {
    List<Variable> parts = concatenate.parts();
    List<Atom> elements = Lists.flatMap(parts, this::elements);
    if (!elements.isEmpty() && Statements.is(concatenate.size(), elements.size())) {
      return literal(elements.getFirst().type(), elements, stable);
    }
    List<Variable> leaves =
        Lists.flatMap(
            parts,
            part ->
                scopes.definition(part) instanceof Concatenate inner
                        && inner.parts().size() < TINY
                        && overwrites.areStable(inner.parts())
                    ? inner.parts()
                    : List.of((Variable) uncopied(part)));
    Type type = parts.getFirst().type().row(1).arrayOf(List.of(concatenate.size()));
    return leaves.equals(parts)
        ? null
        : scopes.let("joined", type, new Concatenate(leaves, concatenate.size()));
  }
}
