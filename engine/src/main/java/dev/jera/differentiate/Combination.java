package dev.jera.differentiate;

import static dev.jera.scalar.Operator.ADD;
import static dev.jera.scalar.Operator.LESS;
import static dev.jera.scalar.Operator.MULTIPLY;
import static dev.jera.scalar.Operator.SUBTRACT;

import dev.jera.core.Atom;
import dev.jera.core.Combiner;
import dev.jera.core.Expression.Derivative.Mode;
import dev.jera.core.Lambda;
import dev.jera.core.Rewriter;
import dev.jera.core.Sink;
import dev.jera.core.Type;
import dev.jera.core.Variable;
import dev.jera.optimise.Algebra;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * The way back through a reduction or a scan with any operator.
 *
 * <p>Taken in order, either is a chain of steps {@code y[i] = y[i - 1] + x[i]}. Once the adjoint of
 * every {@code y[i]} is known, the steps are independent, and going back through them is going back
 * through a map. That also reaches whatever else the operator uses.
 *
 * @param varied the positions in the operator's tuples that are active
 * @param values the arrays that are combined
 */
record Combination(
    Request request,
    Algebra out,
    Atom size,
    Combiner combiner,
    List<Integer> varied,
    List<Atom> values) {
  /** Above this many scalars, a scan of their Jacobians costs more than parallelism repays. */
  private static final int LARGEST_JACOBIAN = 4;

  /** The map of steps, with the adjoints of its results. */
  record Steps(Atom size, Function<Variable, List<Sink>> sinks, List<? extends Atom> adjoints) {}

  /** The types of the active part of a tuple. */
  List<Type> rows() {
    return active(Algebra.types(combiner.neutral()));
  }

  <T> List<T> active(List<? extends T> tuple) {
    return Lists.map(varied, tuple::get);
  }

  List<Atom> valuesAt(Atom index) {
    return out.at(values, List.of(index));
  }

  List<Atom> combine(List<Atom> left, List<Atom> right) {
    return out.inline(combiner.operator(), Lists.concat(left, right));
  }

  /** The adjoint of the active part of the left operand, from that of the result. */
  List<Atom> pullBack(List<Atom> left, List<Atom> right, List<? extends Atom> adjoints) {
    Lambda function =
        out.lambda(
            rows(),
            parameters -> {
              var operand = new ArrayList<>(left);
              Lists.<Integer, Atom>pairwise(varied, parameters, operand::set);
              return active(combine(operand, right));
            });
    List<Atom> both =
        request.apply(Mode.REVERSE, out, function, active(left), List.copyOf(adjoints));
    return Lists.drop(both, varied.size());
  }

  List<Sink> collect(List<Atom> tuple) {
    return Lists.zip(tuple, rows(), Sink.Collect::new);
  }

  /** The result is each prefix combined with the suffix that follows it. */
  Steps reduction(List<Atom> adjoints) {
    List<Variable> prefixes = out.scan(size, new Rewriter(out).combiner(combiner), this::valuesAt);
    var flipped =
        new Lambda(Lists.concat(combiner.right(), combiner.left()), combiner.operator().body());
    Combiner backwards =
        new Rewriter(out).combiner(new Combiner(flipped, combiner.neutral(), false));
    List<Variable> suffixes = out.scan(size, backwards, j -> valuesAt(out.mirror(size, j)));
    List<Atom> seeds = active(adjoints);
    List<Variable> totals =
        out.tabulate(
            size,
            i -> {
              Atom next = out.apply(ADD, i, Atom.of(1));
              return out.choose(
                  out.apply(LESS, next, size),
                  rows(),
                  () ->
                      pullBack(
                          out.at(prefixes, List.of(i)),
                          out.at(suffixes, List.of(out.mirror(size, next))),
                          seeds),
                  () -> seeds);
            });
    return steps(prefixes, totals);
  }

  /** A prefix has its own adjoint, and what comes back through the next step. */
  Steps scan(List<Variable> scanned, List<Atom> adjoints) {
    // Views of the results are not active, as the left operands of the steps must not be.
    List<Variable> prefixes =
        Lists.map(scanned, array -> out.slice(array, Place.whole(array).subscripts()));
    List<Atom> own = active(adjoints);
    List<Type> rows = rows();
    List<Variable> fromEnd;
    if (Algebra.adds(combiner)) {
      fromEnd = out.scan(size, out.sum(rows), j -> out.at(own, List.of(out.mirror(size, j))));
    } else if (rows.size() <= LARGEST_JACOBIAN
        && Set.copyOf(rows).size() == 1
        && rows.getFirst().rank() == 0
        && rows.getFirst().primitive() != Primitive.BOOL) {
      fromEnd = byJacobians(prefixes, own);
    } else {
      fromEnd = inTurn(prefixes, own);
    }
    return steps(prefixes, out.tabulate(size, i -> out.at(fromEnd, List.of(out.mirror(size, i)))));
  }

  private Steps steps(List<Variable> prefixes, List<Variable> totals) {
    Function<Variable, List<Sink>> sinks =
        i -> {
          List<Atom> left =
              out.choose(
                  out.apply(LESS, Atom.of(0), i),
                  Algebra.types(combiner.neutral()),
                  () -> out.at(prefixes, List.of(out.apply(SUBTRACT, i, Atom.of(1)))),
                  combiner::neutral);
          return collect(active(combine(left, valuesAt(i))));
        };
    return new Steps(size, sinks, totals);
  }

  /** What an adjoint of the prefix after the given one gives to it. */
  private List<Atom> throughNext(
      List<Variable> prefixes, Atom index, List<? extends Atom> adjoints) {
    Atom next = out.apply(ADD, index, Atom.of(1));
    return out.orZeros(
        out.apply(LESS, next, size),
        rows(),
        () -> pullBack(out.at(prefixes, List.of(index)), valuesAt(next), adjoints));
  }

  private List<Variable> inTurn(List<Variable> prefixes, List<Atom> own) {
    int count = own.size();
    List<Variable> blanks = Lists.map(own, array -> out.blank(array.type()));
    return out.repeat(
            size,
            Lists.concat(blanks, out.zeros(rows())),
            (j, state) -> {
              Atom i = out.mirror(size, j);
              List<Atom> passed = throughNext(prefixes, i, Lists.drop(state, count));
              List<Atom> total = Lists.zip(out.at(own, List.of(i)), passed, out::plus);
              return Lists.concat(out.update(state.subList(0, count), List.of(j), total), total);
            })
        .subList(0, count);
  }

  /**
   * Each total is an affine function of the next, and such functions compose. One is held as its
   * constant term and then the images of the unit vectors.
   */
  private List<Variable> byJacobians(List<Variable> prefixes, List<Atom> own) {
    int count = own.size();
    Primitive type = own.getFirst().primitive();
    List<List<Atom>> units =
        Lists.tabulate(count, row -> Lists.tabulate(count, k -> Atom.of(type, k == row ? 1 : 0)));
    List<Atom> identity = Lists.concat(out.zeros(rows()), Lists.flatMap(units, unit -> unit));
    Lambda composition =
        out.lambda(
            Algebra.types(Lists.concat(identity, identity)),
            both ->
                compose(
                    count, both.subList(0, identity.size()), Lists.drop(both, identity.size())));
    return out.scan(
            size,
            new Combiner(composition, identity, false),
            j -> {
              Atom i = out.mirror(size, j);
              return Lists.concat(
                  out.at(own, List.of(i)),
                  Lists.flatMap(units, unit -> throughNext(prefixes, i, unit)));
            })
        .subList(0, count);
  }

  private List<Atom> compose(int count, List<Variable> first, List<Variable> second) {
    return Lists.tabulate(
        first.size(),
        position -> {
          int column = position % count;
          var terms =
              new ArrayList<Atom>(position < count ? List.of(second.get(column)) : List.of());
          for (int k = 0; k < count; k++) {
            Atom weight = second.get((k + 1) * count + column);
            terms.add(out.apply(MULTIPLY, first.get(position - column + k), weight));
          }
          return terms.stream().reduce(out::plus).orElseThrow();
        });
  }
}
