package dev.jera.optimise.simplify;

import static dev.jera.scalar.Operator.ADD;
import static dev.jera.scalar.Operator.MULTIPLY;

import dev.jera.core.Atom;
import dev.jera.core.Atom.Literal;
import dev.jera.core.Body;
import dev.jera.core.Expression;
import dev.jera.core.Expression.ArrayOf;
import dev.jera.core.Expression.Check;
import dev.jera.core.Expression.Concatenate;
import dev.jera.core.Expression.Copy;
import dev.jera.core.Expression.Index;
import dev.jera.core.Expression.Operation;
import dev.jera.core.Expression.Parallel;
import dev.jera.core.Expression.Reshape;
import dev.jera.core.Expression.Transpose;
import dev.jera.core.Expression.Update;
import dev.jera.core.FreeVariables;
import dev.jera.core.Lambda;
import dev.jera.core.Level;
import dev.jera.core.Sink;
import dev.jera.core.Statement;
import dev.jera.core.Subscript;
import dev.jera.core.Variable;
import dev.jera.core.Work;
import dev.jera.optimise.analysis.Effects;
import dev.jera.optimise.analysis.Statements;
import dev.jera.scalar.Constant;
import dev.jera.scalar.Operator;
import dev.jera.util.Lists;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Reads an element or a slice from where it comes from, so that the array in between may die. */
final class IndexRules {
  /** The most operations that are repeated at each read in order to save an array. */
  private static final int CHEAP = 4;

  private final Simplifier simplifier;
  private final Scopes scopes;
  private final Scalars scalars;
  private final Facts facts;

  /** For each map that has been asked about, how to compute one row, if that is cheap. */
  private final Map<Variable, Optional<Lambda>> recipes = new HashMap<>();

  IndexRules(Simplifier simplifier) {
    this.simplifier = simplifier;
    this.scopes = simplifier.scopes;
    this.scalars = simplifier.scalars;
    this.facts = simplifier.facts;
  }

  Atom index(Atom value, List<Subscript> given) {
    List<Subscript> subscripts = withoutWholeDimensions(value, given);
    if (subscripts.isEmpty()) {
      return value;
    }
    var array = (Variable) value;
    List<Atom> indices = Statements.leadingIndices(subscripts);
    Expression source = scopes.definition(array);
    Atom found =
        switch (source) {
          case Index inner -> index(inner.array(), compose(inner.subscripts(), subscripts));
          case Reshape reshape ->
              indices.size() == array.type().rank() && onlyMovesUnits(reshape)
                  ? at(reshape.array(), indicesBefore(reshape, indices))
                  : unflattened(reshape, subscripts);
          case null -> null;
          default -> indices.size() == array.type().rank() ? element(array, source, indices) : null;
        };
    return found != null
        ? found
        : simplifier.arrays.view(
            array, Subscript.select(array.type(), subscripts), new Index(array, subscripts));
  }

  Atom at(Atom array, List<Atom> indices) {
    return index(array, Subscript.at(indices));
  }

  private @Nullable Atom element(Variable array, Expression source, List<Atom> indices) {
    return switch (source) {
      case Transpose(Variable original, List<Integer> order) ->
          at(original, Lists.tabulate(order.size(), k -> indices.get(order.indexOf(k))));
      case Copy(Variable original) ->
          scopes.definition(original) instanceof Transpose ? null : ifStable(original, indices);
      case Update update -> written(update, indices);
      case ArrayOf literal -> listed(literal.rows(), indices);
      case Concatenate concatenate ->
          joined(concatenate.parts(), indices, !scopes.repeatsSince(array));
      case Parallel parallel -> computed(array, parallel, indices);
      default -> null;
    };
  }

  private @Nullable Atom ifStable(Atom array, List<Atom> indices) {
    return simplifier.overwrites.isStable(array) ? at(array, indices) : null;
  }

  private List<Subscript> withoutWholeDimensions(Atom array, List<Subscript> subscripts) {
    int count = subscripts.size();
    while (count > 0
        && subscripts.get(count - 1) instanceof Subscript.Range(Atom start, Atom length, Atom step)
        && Statements.is(start, 0)
        && Statements.is(step, 1)
        && facts.areEqual(length, array.type().shape().get(count - 1))) {
      count--;
    }
    return subscripts.subList(0, count);
  }

  /** The subscripts that select in one step what the outer ones select from the inner ones. */
  private List<Subscript> compose(List<Subscript> inner, List<Subscript> outer) {
    Iterator<Subscript> next = outer.iterator();
    var composed = new ArrayList<Subscript>();
    for (Subscript subscript : inner) {
      composed.add(
          subscript instanceof Subscript.Range range && next.hasNext()
              ? within(range, next.next())
              : subscript);
    }
    next.forEachRemaining(composed::add);
    return composed;
  }

  private Subscript within(Subscript.Range range, Subscript subscript) {
    UnaryOperator<Atom> position =
        index -> scalars.apply(ADD, range.start(), scalars.apply(MULTIPLY, index, range.step()));
    return switch (subscript) {
      case Subscript.At(Atom index) -> new Subscript.At(position.apply(index));
      case Subscript.Range(Atom start, Atom count, Atom step) ->
          new Subscript.Range(
              position.apply(start), count, scalars.apply(MULTIPLY, step, range.step()));
    };
  }

  /** Whether a reshape does no more than add and drop dimensions of size 1. */
  private boolean onlyMovesUnits(Reshape reshape) {
    UnaryOperator<List<Atom>> proper =
        shape -> Lists.filter(Lists.map(shape, facts::canonical), size -> !Statements.is(size, 1));
    return proper.apply(reshape.shape()).equals(proper.apply(reshape.array().shape()));
  }

  /** The indices before such a reshape, given those after it. */
  private List<Atom> indicesBefore(Reshape reshape, List<Atom> indices) {
    var proper = new ArrayDeque<Atom>();
    for (int k = 0; k < indices.size(); k++) {
      if (!facts.areEqual(reshape.shape().get(k), Atom.of(1))) {
        proper.add(indices.get(k));
      }
    }
    return Lists.map(
        reshape.array().shape(),
        size -> facts.areEqual(size, Atom.of(1)) ? Atom.of(0) : proper.remove());
  }

  /** {@code (unflatten xs)[i, j] = xs[i * m + j]}. The other way would need a division. */
  private @Nullable Atom unflattened(Reshape reshape, List<Subscript> subscripts) {
    List<Atom> row = reshape.array().type().row(1).shape();
    int split = reshape.shape().size() - row.size();
    List<Atom> indices = Statements.leadingIndices(subscripts);
    if (split < 1
        || indices.size() < split
        || Lists.zip(row, Lists.drop(reshape.shape(), split), facts::areEqual).contains(false)) {
      return null;
    }
    Atom flat = indices.getFirst();
    for (int k = 1; k < split; k++) {
      Atom size = facts.canonical(reshape.shape().get(k));
      flat = scalars.apply(ADD, scalars.apply(MULTIPLY, flat, size), indices.get(k));
    }
    return index(
        reshape.array(), Lists.concat(Subscript.at(List.of(flat)), Lists.drop(subscripts, split)));
  }

  /** {@code (xs with [i] = v)[i] = v}. */
  private @Nullable Atom written(Update update, List<Atom> indices) {
    int count = update.subscripts().size();
    return update.subscripts().equals(Subscript.at(indices.subList(0, count)))
        ? ifStable(update.value(), Lists.drop(indices, count))
        : null;
  }

  private @Nullable Atom listed(List<Atom> rows, List<Atom> indices) {
    Atom index = rows.size() == 1 ? Atom.of(0) : indices.getFirst();
    if (index instanceof Literal(Constant position)) {
      return 0 <= position.bits() && position.bits() < rows.size()
          ? ifStable(rows.get((int) position.bits()), Lists.drop(indices, 1))
          : null;
    }
    if (indices.size() > 1 || rows.isEmpty() || rows.size() > ArrayRules.SEARCHED) {
      return null;
    }
    Atom chosen = rows.getLast();
    for (int k = rows.size() - 2; k >= 0; k--) {
      Atom here = scalars.apply(Operator.EQUAL, index, Atom.of(k));
      chosen = scalars.apply(Operator.SELECT, here, rows.get(k), chosen);
    }
    return chosen;
  }

  /**
   * Reads from one part of a concatenation. If it is not certain which, a branch is worth it only
   * for a read that happens once each time that the parts are joined.
   */
  private @Nullable Atom joined(List<Variable> parts, List<Atom> indices, boolean once) {
    Variable first = parts.getFirst();
    Atom index = indices.getFirst();
    Atom length = facts.canonical(first.shape().getFirst());
    if (parts.size() == 1 || facts.proves(index, 1, length)) {
      return ifStable(first, indices);
    }
    Supplier<@Nullable Atom> later =
        () ->
            joined(
                Lists.drop(parts, 1),
                Lists.concat(
                    List.of(scalars.apply(Operator.SUBTRACT, index, length)),
                    Lists.drop(indices, 1)),
                once);
    if (facts.proves(length, 0, index)) {
      return later.get();
    }
    if (!once || parts.size() > ArrayRules.SEARCHED || !simplifier.overwrites.areStable(parts)) {
      return null;
    }
    return scopes
        .branch(
            scalars.apply(Operator.LESS, index, length),
            arm(() -> at(first, indices)),
            arm(() -> Objects.requireNonNull(later.get())))
        .getFirst();
  }

  private Body arm(Supplier<Atom> value) {
    var results = new ArrayList<Atom>();
    return new Body(scopes.scope(false, () -> results.add(value.get())), results);
  }

  /** Computes the element again, for iota, replicate and other maps that read no memory. */
  private @Nullable Atom computed(Variable array, Parallel parallel, List<Atom> indices) {
    Optional<Lambda> recipe = recipes.computeIfAbsent(array, _ -> recipe(array, parallel));
    if (recipe.isEmpty()) {
      return null;
    }
    simplifier.replace(recipe.get().parameters().getFirst(), indices.getFirst());
    return at(simplifier.inline(recipe.get().body()).getFirst(), Lists.drop(indices, 1));
  }

  private Optional<Lambda> recipe(Variable array, Parallel parallel) {
    List<Variable> results = Objects.requireNonNull(scopes.statement(array)).results();
    List<List<Variable>> groups = parallel.bySink(results);
    int position = groups.indexOf(List.of(array));
    if (parallel.level() != Level.OPEN
        || position < 0
        || !(parallel.sinks().get(position) instanceof Sink.Collect collect)) {
      return Optional.empty();
    }
    Body row = Statements.checkedSlice(parallel.statements(), List.of(collect.value()));
    return isCheap(row.statements())
            && simplifier.overwrites.areStable(FreeVariables.in(walker -> walker.body(row)))
        ? Optional.of(new Lambda(List.of(parallel.axes().getFirst().index()), row))
        : Optional.empty();
  }

  /** Views and inner maps count as cheap, since the read goes on through them. */
  private boolean isCheap(List<Statement> statements) {
    return statements.size() <= CHEAP
        && statements.stream()
            .allMatch(
                statement ->
                    switch (statement.expression()) {
                      case Operation operation ->
                          Effects.isTotal(operation) && !Work.isElementary(operation.operator());
                      case Index _ -> statement.result().isArray();
                      case Transpose _, Reshape _, Check _ -> true;
                      case Parallel inner ->
                          Statements.isMap(inner)
                              && isCheap(inner.statements())
                              && simplifier.overwrites.areStable(statement.results());
                      default -> false;
                    });
  }
}
