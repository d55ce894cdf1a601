package dev.jera.optimise;

import static java.util.Objects.requireNonNull;

import dev.jera.core.Atom;
import dev.jera.core.Axis;
import dev.jera.core.Body;
import dev.jera.core.Expression.Check;
import dev.jera.core.Expression.Contribute;
import dev.jera.core.Expression.Index;
import dev.jera.core.Expression.Operation;
import dev.jera.core.Expression.Parallel;
import dev.jera.core.Expression.Transpose;
import dev.jera.core.FreeVariables;
import dev.jera.core.Level;
import dev.jera.core.Origin;
import dev.jera.core.Sink;
import dev.jera.core.Statement;
import dev.jera.core.Subscript;
import dev.jera.core.Type;
import dev.jera.core.Variable;
import dev.jera.core.Work;
import dev.jera.optimise.analysis.Statements;
import dev.jera.util.Lists;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * Writes a map whose outputs are collected or summed, turning each sum of mapped arrays into a map
 * of sums. The adjoints of a matrix product thus come out as matrix products.
 *
 * <p>What the inner map needs from the outer one is computed again if that is cheap. Otherwise the
 * outer map collects it, provided that it has fewer dimensions than the sums have.
 */
public final class Interchange {
  /** The most floating-point operations of the outer map that the inner one may repeat. */
  private static final int REPEATED_OPERATIONS = 4;

  private final Algebra out;
  private final Axis axis;
  private final List<Statement> statements;
  private final boolean mayRegroup;
  private final Map<Atom, Statement> definitions = new HashMap<>();

  /** What a map does with one of its values. */
  public record Output(Atom value, Type row, boolean isSummed) {
    static List<Output> sums(List<Atom> terms, List<Type> rows) {
      return Lists.zip(terms, rows, (Atom term, Type row) -> new Output(term, row, true));
    }
  }

  /**
   * Sums that move inside the inner map that makes their terms.
   *
   * @param inner the statements of that map that the terms need, and the terms' rows
   * @param repeated the outer statements that run again inside it
   * @param kept the outer variables that are collected for it
   */
  private record Move(
      Axis axis, List<Variable> terms, Body inner, List<Statement> repeated, List<Variable> kept) {}

  Interchange(Algebra out, Axis axis, List<Statement> statements) {
    this(out, axis, statements, false);
  }

  /**
   * If it may regroup, products come out of sums by {@link Factoring}, and a sum that has moved
   * inside collects arrays for only a tile at a time.
   */
  public Interchange(Algebra out, Axis axis, List<Statement> statements, boolean mayRegroup) {
    this.mayRegroup = mayRegroup;
    this.out = out;
    this.axis = axis;
    this.statements = statements;
    statements.forEach(one -> one.results().forEach(result -> definitions.put(result, one)));
  }

  /** Gives a result for each output. The function writes what is left of the outer map. */
  public List<Atom> write(
      List<Output> outputs, Origin origin, Function<Parallel, List<Variable>> writer) {
    return mayRegroup && sumsManyMatrices(outputs)
        ? inTiles(
            outputs,
            origin,
            Tiles::outweighingSums,
            (tile, sums) -> tile.writeWhole(sums, origin, writer))
        : writeWhole(outputs, origin, writer);
  }

  /** If so, every matrix would be a pass over all that the points read and collect. */
  private boolean sumsManyMatrices(List<Output> outputs) {
    return outputs.stream().allMatch(Output::isSummed)
        && !Statements.contain(statements, Contribute.class::isInstance)
        && Lists.flatMap(moves(outputs), Move::terms).stream()
            .anyMatch(term -> rank(term.type()) > 2);
  }

  private List<Atom> writeWhole(
      List<Output> outputs, Origin origin, Function<Parallel, List<Variable>> writer) {
    return factored(outputs, (map, own) -> map.write(own, map.moves(own), origin, writer));
  }

  /** The function writes the sums over one tile. */
  private List<Atom> inTiles(
      List<Output> sums,
      Origin origin,
      Function<Tiles, Atom> length,
      BiFunction<Interchange, List<Output>, List<Atom>> writer) {
    var whole =
        new Parallel(Level.OPEN, List.of(axis), statements, Lists.map(sums, this::sink), origin);
    var tiles = new Tiles(out, whole);
    BiFunction<Axis, Body, List<Atom>> tile =
        (within, point) ->
            writer.apply(
                new Interchange(out, within, point.statements(), mayRegroup),
                Output.sums(point.results(), whole.types()));
    return List.copyOf(out.parallel(tiles.cut(length.apply(tiles), tile)));
  }

  private List<Atom> factored(
      List<Output> outputs, BiFunction<Interchange, List<Output>, List<Atom>> writer) {
    if (!mayRegroup) {
      return writer.apply(this, outputs);
    }
    return new Factoring(out, axis, statements)
        .write(outputs, (all, own) -> writer.apply(new Interchange(out, axis, all, true), own));
  }

  private List<Atom> write(
      List<Output> outputs,
      List<Move> moves,
      Origin origin,
      Function<Parallel, List<Variable>> writer) {
    Set<Atom> moved = new HashSet<>(Lists.flatMap(moves, Move::terms));
    Predicate<Output> stays = one -> !(one.isSummed() && moved.contains(untransposed(one.value())));
    List<Variable> kept = List.copyOf(new LinkedHashSet<>(Lists.flatMap(moves, Move::kept)));
    List<Sink> sinks =
        Lists.concat(
            Lists.map(kept, Sink.Collect::new),
            Lists.map(Lists.filter(outputs, stays), this::sink));
    var results =
        new ArrayDeque<>(
            writer.apply(new Parallel(Level.OPEN, List.of(axis), statements, sinks, origin)));
    var arrays = new HashMap<Atom, Variable>();
    kept.forEach(variable -> arrays.put(variable, results.remove()));
    var sums = new HashMap<Atom, Variable>();
    for (Move move : moves) {
      Lists.<Atom, Variable>pairwise(move.terms(), perform(move, arrays), sums::put);
    }
    return Lists.map(outputs, one -> stays.test(one) ? results.remove() : sum(one.value(), sums));
  }

  /** Whether any of the sums would move. */
  boolean changes(List<Output> outputs) {
    return !moves(outputs).isEmpty();
  }

  private List<Move> moves(List<Output> outputs) {
    Set<Atom> terms = new HashSet<>();
    int rank = 0;
    for (Output output : Lists.filter(outputs, Output::isSummed)) {
      terms.add(untransposed(output.value()));
      rank = Math.max(rank, rank(output.row()));
    }
    var moves = new ArrayList<Move>();
    for (Statement statement : statements) {
      plan(statement, terms, rank).ifPresent(moves::add);
    }
    return moves;
  }

  private Sink sink(Output output) {
    return output.isSummed()
        ? new Sink.Reduce(out.sum(List.of(output.row())), List.of(output.value()))
        : new Sink.Collect(output.value(), output.row());
  }

  private Optional<Transpose> transposition(Atom value) {
    Statement definition = definitions.get(value);
    return definition != null && definition.expression() instanceof Transpose transpose
        ? Optional.of(transpose)
        : Optional.empty();
  }

  private Atom untransposed(Atom value) {
    return transposition(value).map(one -> untransposed(one.array())).orElse(value);
  }

  private Variable sum(Atom value, Map<Atom, Variable> sums) {
    return transposition(value)
        .map(one -> out.transpose(sum(one.array(), sums), one.order()))
        .orElseGet(() -> requireNonNull(sums.get(value)));
  }

  private Optional<Move> plan(Statement statement, Set<Atom> wanted, int rank) {
    if (!(statement.expression() instanceof Parallel map) || map.scans()) {
      return Optional.empty();
    }
    var terms = new ArrayList<Variable>();
    var rows = new ArrayList<Atom>();
    var collected = new HashMap<List<? extends Atom>, Variable>();
    Lists.pairwise(
        map.sinks(),
        map.bySink(statement.results()),
        (sink, own) -> {
          if (sink instanceof Sink.Collect collect && isRegular(own.getFirst())) {
            if (wanted.contains(own.getFirst())) {
              terms.add(own.getFirst());
              rows.add(collect.value());
            } else if (rank(own.getFirst().type()) < rank) {
              collected.put(collect.operands(), own.getFirst());
            }
          }
        });
    if (terms.isEmpty()) {
      return Optional.empty();
    }
    Axis along = map.axes().getFirst();
    List<Statement> needed = slice(map.statements(), rows, _ -> true);
    if (!needed.stream().allMatch(Interchange::isCheap)) {
      // What the map collects anyway is read rather than computed again.
      List<Subscript> here = Subscript.at(List.of(along.index()));
      UnaryOperator<Statement> reading =
          one ->
              collected.containsKey(one.results())
                  ? new Statement(one.results(), new Index(collected.get(one.results()), here))
                  : one;
      needed = slice(Lists.map(needed, reading), rows, _ -> true);
    }
    return move(statement, along, terms, new Body(needed, rows), rank);
  }

  private Optional<Move> move(
      Statement statement, Axis along, List<Variable> terms, Body inner, int rank) {
    List<Variable> needs = List.copyOf(FreeVariables.in(walker -> walker.body(inner)));
    List<Statement> earlier = statements.subList(0, statements.indexOf(statement));
    List<Statement> cheap = slice(earlier, needs, Interchange::isCheap);
    List<Statement> free = slice(earlier, needs, one -> isCheap(one) && !computesFloat(one));
    // Arithmetic between two inner maps keeps them from being tiled, so it must save something.
    boolean pays =
        cheap.stream().filter(Interchange::computesFloat).count() <= REPEATED_OPERATIONS
            && kept(cheap, needs).size() < kept(free, needs).size();
    List<Statement> repeated = pays ? cheap : free;
    List<Variable> kept = kept(repeated, needs);
    return kept.stream().allMatch(one -> rank(one.type()) < rank && isRegular(one))
        ? Optional.of(new Move(along, terms, inner, repeated, kept))
        : Optional.empty();
  }

  private List<Variable> kept(List<Statement> repeated, List<Variable> needs) {
    var whole = new Body(repeated, List.copyOf(needs));
    return Lists.filter(FreeVariables.in(walker -> walker.body(whole)), definitions::containsKey);
  }

  /** Dimensions of size 1 do not count. */
  private static int rank(Type type) {
    return type.rank() - Collections.frequency(type.shape(), Atom.of(1));
  }

  private boolean isRegular(Variable array) {
    return array.shape().stream()
        .noneMatch(size -> definitions.containsKey(size) || size.equals(axis.index()));
  }

  private static boolean isCheap(Statement statement) {
    return switch (statement.expression()) {
      case Operation operation -> !Work.isElementary(operation.operator());
      case Check _, Index _, Transpose _ -> true;
      default -> false;
    };
  }

  private static boolean computesFloat(Statement statement) {
    return statement.expression() instanceof Operation operation && operation.type().isFloat();
  }

  /** The eligible statements that the atoms need, with the checks, on which those may rely. */
  private static List<Statement> slice(
      List<Statement> statements, List<? extends Atom> atoms, Predicate<Statement> eligible) {
    Set<Variable> needed = FreeVariables.in(walker -> walker.atoms(atoms));
    var slice = new ArrayList<Statement>();
    for (Statement statement : statements.reversed()) {
      if (statement.expression() instanceof Check
          || (statement.results().stream().anyMatch(needed::contains)
              && eligible.test(statement))) {
        slice.add(statement);
        needed.addAll(FreeVariables.of(statement));
      }
    }
    return slice.reversed();
  }

  private List<Variable> perform(Move move, Map<Atom, Variable> arrays) {
    return out.tabulate(
        move.axis().size(),
        position -> {
          Axis along = Axis.over(axis.size());
          var replay = new Replay(out);
          replay.replace(move.axis().index(), position);
          replay.replace(axis.index(), along.index());
          Body body =
              out.body(
                  () -> {
                    for (Variable kept : move.kept()) {
                      replay.replace(kept, out.at(requireNonNull(arrays.get(kept)), along.index()));
                    }
                    replay.statements(move.repeated());
                    return replay.inline(move.inner());
                  });
          List<Output> outputs =
              Lists.zip(
                  body.results(),
                  move.terms(),
                  (Atom row, Variable term) -> new Output(row, term.type().row(1), true));
          return new Interchange(out, along, body.statements(), mayRegroup)
              .factored(outputs, Interchange::writeSums);
        });
  }

  private List<Atom> writeSums(List<Output> sums) {
    List<Move> moves = moves(sums);
    // The map around the sum has points for the threads, so the tiles need not be many.
    return mayRegroup && Lists.flatMap(moves, Move::kept).stream().anyMatch(Variable::isArray)
        ? inTiles(
            sums,
            Origin.NONE,
            _ -> Atom.of(Tiles.USUAL),
            (tile, own) -> tile.write(own, tile.moves(own), Origin.NONE, out::parallel))
        : write(sums, moves, Origin.NONE, out::parallel);
  }
}
