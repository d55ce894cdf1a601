package dev.jera.extract;

import dev.jera.core.Atom;
import dev.jera.core.Axis;
import dev.jera.core.Bins;
import dev.jera.core.Builder;
import dev.jera.core.Expression;
import dev.jera.core.Expression.Concatenate;
import dev.jera.core.Expression.Copy;
import dev.jera.core.Expression.Index;
import dev.jera.core.Expression.Parallel;
import dev.jera.core.Expression.Reshape;
import dev.jera.core.Expression.Transpose;
import dev.jera.core.Expression.Update;
import dev.jera.core.Level;
import dev.jera.core.Sink;
import dev.jera.core.Statement;
import dev.jera.core.Subscript;
import dev.jera.core.Variable;
import dev.jera.scalar.Constant;
import dev.jera.scalar.Operator;
import dev.jera.util.Lists;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Spells out, as inner maps and scatters, the copying that a point of a nest does: of copies, slice
 * updates and concatenations, and of the views that it collects. Distribution can then spread that
 * over threads like any other inner parallelism.
 */
final class Copies {
  /** An array that is evidently no larger is not worth a kernel. */
  private static final long SMALL = 16;

  private static final long FEW = 4;

  private final Builder out = new Builder();
  private final Parallel nest;
  private final Map<Variable, Expression> definitions = new HashMap<>();

  /** Whether single elements are updated in place by a kernel each, rather than by copying. */
  private final boolean fewUpdates;

  private Copies(Parallel nest) {
    this.nest = nest;
    this.fewUpdates =
        nest.statements().stream()
                .filter(statement -> statement.expression() instanceof Update)
                .count()
            <= FEW;
  }

  static Parallel spellOut(Parallel nest) {
    return nest.scans() ? nest : new Copies(nest).nest();
  }

  private Parallel nest() {
    var sinks = new ArrayList<Sink>();
    List<Statement> statements =
        out.scope(
            () -> {
              nest.statements().forEach(this::statement);
              nest.sinks().forEach(sink -> sinks.add(sink(sink)));
            });
    return nest.with(statements, sinks);
  }

  private void statement(Statement statement) {
    statement.results().forEach(result -> definitions.put(result, statement.expression()));
    if (statement.results().size() != 1 || !isLarge(statement.result())) {
      out.emit(statement);
      return;
    }
    Variable result = statement.result();
    Expression spelled =
        switch (statement.expression()) {
          case Copy copy -> map(result.shape(), at -> element(copy.array(), at));
          case Concatenate whole -> map(result.shape(), at -> element(whole.parts(), at));
          case Update update when update.value() instanceof Variable part && isLarge(part) ->
              scatter(update, part);
          case Update update
              when !(update.value() instanceof Variable part && part.isArray()) && fewUpdates ->
              over(
                  List.of(Atom.of(1)),
                  _ ->
                      new Sink.Scatter(
                          bins(update),
                          select(update.subscripts(), List.of()),
                          List.of(update.value())));
          default -> statement.expression();
        };
    out.emit(new Statement(result, spelled));
  }

  private Sink sink(Sink sink) {
    if (sink instanceof Sink.Collect(Variable array, var row) && isLarge(array) && isView(array)) {
      return new Sink.Collect(
          out.let(array.name(), row, map(row.shape(), at -> element(array, at))), row);
    }
    return sink;
  }

  private boolean isView(Variable array) {
    Expression source = definitions.get(array);
    return source == null
        || source instanceof Index
        || source instanceof Transpose
        || source instanceof Reshape;
  }

  private static boolean isLarge(Variable array) {
    double elements = 1;
    for (Atom size : array.shape()) {
      elements *= size instanceof Atom.Literal(Constant n) ? (double) n.bits() : SMALL + 1;
    }
    return elements > SMALL;
  }

  private Parallel map(List<Atom> shape, Function<List<Atom>, Atom> element) {
    return over(shape, at -> new Sink.Collect(element.apply(at)));
  }

  private Parallel scatter(Update update, Variable part) {

    return over(
        part.shape(),
        at ->
            new Sink.Scatter(
                bins(update), select(update.subscripts(), at), List.of(element(part, at))));
  }

  private static Bins bins(Update update) {
    return new Bins(List.of(update.array()), update.array().type().rank(), Optional.empty());
  }

  private Parallel over(List<Atom> shape, Function<List<Atom>, Sink> point) {
    List<Axis> axes = Lists.map(shape, Axis::over);
    var sinks = new ArrayList<Sink>();
    List<Statement> statements =
        out.scope(() -> sinks.add(point.apply(Lists.map(axes, Axis::index))));
    return new Parallel(Level.OPEN, axes, statements, sinks, nest.origin());
  }

  /** Reads through views, so that no kernel has to collect one for another. */
  private Atom element(Variable array, List<Atom> at) {
    return switch (definitions.get(array)) {
      case Index index -> element(index.array(), select(index.subscripts(), at));
      case Transpose(Variable source, List<Integer> order) ->
          element(source, Lists.tabulate(order.size(), d -> at.get(order.indexOf(d))));
      case Reshape reshape ->
          element(reshape.array(), reshaped(at, array.shape(), reshape.array().shape()));
      case null, default -> out.index(array, at);
    };
  }

  private Atom element(List<Variable> parts, List<Atom> at) {
    Variable first = parts.getFirst();
    if (parts.size() == 1) {
      return element(first, at);
    }
    Atom rows = first.shape().getFirst();
    List<Atom> later =
        Lists.concat(List.of(out.apply(Operator.SUBTRACT, at.getFirst(), rows)), Lists.drop(at, 1));
    return out.branch(
            out.apply(Operator.LESS, at.getFirst(), rows),
            out.body(() -> List.of(element(first, at))),
            out.body(() -> List.of(element(Lists.drop(parts, 1), later))))
        .getFirst();
  }

  /** The position in an array of a position in what the subscripts select from it. */
  private List<Atom> select(List<Subscript> subscripts, List<Atom> within) {
    Iterator<Atom> next = within.iterator();
    var position = new ArrayList<Atom>();
    for (Subscript subscript : subscripts) {
      position.add(
          switch (subscript) {
            case Subscript.At(Atom index) -> index;
            case Subscript.Range(Atom start, _, Atom step) -> scaled(next.next(), step, start);
          });
    }
    next.forEachRemaining(position::add);
    return position;
  }

  private List<Atom> reshaped(List<Atom> at, List<Atom> from, List<Atom> to) {
    Atom flat = at.getFirst();
    for (int d = 1; d < at.size(); d++) {
      flat = scaled(flat, from.get(d), at.get(d));
    }
    var position = new ArrayDeque<Atom>();
    for (Atom size : Lists.drop(to, 1).reversed()) {
      position.addFirst(out.apply(Operator.REMAINDER, flat, size));
      flat = out.apply(Operator.QUOTIENT, flat, size);
    }
    position.addFirst(flat);
    return List.copyOf(position);
  }

  private Atom scaled(Atom index, Atom factor, Atom offset) {
    Atom product = factor.equals(Atom.of(1)) ? index : out.apply(Operator.MULTIPLY, index, factor);
    return offset.equals(Atom.of(0)) ? product : out.apply(Operator.ADD, product, offset);
  }
}
