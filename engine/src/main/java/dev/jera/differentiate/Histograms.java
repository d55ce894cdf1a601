package dev.jera.differentiate;

import static dev.jera.scalar.Operator.ADD;
import static dev.jera.scalar.Operator.AND;
import static dev.jera.scalar.Operator.DIVIDE;
import static dev.jera.scalar.Operator.EQUAL;
import static dev.jera.scalar.Operator.MULTIPLY;
import static dev.jera.scalar.Operator.SELECT;

import dev.jera.core.Atom;
import dev.jera.core.Bins;
import dev.jera.core.Combiner;
import dev.jera.core.Origin;
import dev.jera.core.Sink;
import dev.jera.core.Variable;
import dev.jera.optimise.Algebra;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * The way back through a histogram whose operator is not addition, minimum or maximum.
 *
 * @param places an array of indices for each dimension of the bins
 */
record Histograms(Combination combination, Bins bins, List<Atom> places, Ledger ledger) {
  private Algebra out() {
    return combination.out();
  }

  private List<Atom> place(Atom index) {
    return out().at(places, List.of(index));
  }

  private Atom lands(Atom index) {
    return out().inRange(place(index), bins.shape());
  }

  /**
   * Fills the bins one value at a time, noting what each value met, and carries the adjoints back
   * the same way. Gives the bins' first contents their adjoints, and leaves the rest to the steps.
   */
  Combination.Steps general(List<Atom> adjoints) {
    Algebra out = out();
    Atom size = combination.size();
    List<Variable> met =
        Lists.drop(
            visit(
                bins.arrays(),
                turn -> turn,
                (i, held) -> combination.combine(held, combination.valuesAt(i))),
            bins.arrays().size());
    List<Atom> own = combination.active(adjoints);
    List<Variable> back =
        visit(
            own,
            turn -> out.mirror(size, turn),
            (i, held) ->
                combination.pullBack(out.at(met, List.of(i)), combination.valuesAt(i), held));
    ledger.add(
        combination.<Atom>active(bins.arrays()),
        throughNeutral(back.subList(0, own.size()), List.of()));
    Function<Variable, List<Atom>> step =
        i ->
            combination.active(
                combination.combine(out.at(met, List.of(i)), combination.valuesAt(i)));
    return new Combination.Steps(
        size,
        i -> combination.collect(out.orZeros(lands(i), combination.rows(), () -> step.apply(i))),
        Lists.drop(back, own.size()));
  }

  /** Every bin meets the neutral element, which shows if the operator saturates what it held. */
  private List<? extends Atom> throughNeutral(List<Variable> adjoints, List<Atom> bin) {
    Algebra out = out();
    if (bin.size() == bins.rank()) {
      return combination.pullBack(
          out.at(bins.arrays(), bin), combination.combiner().neutral(), out.at(adjoints, bin));
    }
    return out.parallel(
        bins.shape().get(bin.size()),
        Origin.NONE,
        i ->
            Lists.zip(
                throughNeutral(adjoints, Lists.concat(bin, List.of(i))),
                adjoints,
                (Atom row, Variable all) -> new Sink.Collect(row, all.type().row(bin.size() + 1))));
  }

  /**
   * Changes the bin of each value in turn. Gives the bins afterwards, and then for each value what
   * its bin held before it.
   */
  private List<Variable> visit(
      List<? extends Atom> arrays,
      UnaryOperator<Atom> order,
      BiFunction<Atom, List<Atom>, List<Atom>> change) {
    Algebra out = out();
    List<Atom> outer = List.of(combination.size());
    List<Atom> notes =
        Lists.map(arrays, one -> out.zero(one.type().row(bins.rank()).arrayOf(outer)));
    int count = arrays.size();
    return out.repeat(
        combination.size(),
        Lists.concat(arrays, notes),
        (turn, state) -> {
          Atom i = order.apply(turn);
          Supplier<List<? extends Atom>> visit =
              () -> {
                List<Variable> current = state.subList(0, count);
                List<Atom> held = Lists.map(out.at(current, place(i)), out::detach);
                List<Variable> noted = out.update(Lists.drop(state, count), List.of(i), held);
                return Lists.concat(out.update(current, place(i), change.apply(i, held)), noted);
              };
          return out.choose(lands(i), Algebra.types(state), visit, () -> state);
        });
  }

  /**
   * Each factor gets the product of the others: that of the bin's nonzero factors, less its own.
   */
  void product(Variable adjoints) {
    Algebra out = out();
    Variable initial = bins.arrays().getFirst();
    var values = (Variable) combination.values().getFirst();
    Atom one = Atom.of(initial.primitive(), 1);
    UnaryOperator<Atom> nonzero = x -> out.apply(SELECT, isZero(x), one, x);
    Variable products = tally(out.combiner(MULTIPLY, one), nonzero);
    Variable zeros =
        tally(out.combiner(ADD, Atom.of(0)), x -> out.convert(Primitive.I64, isZero(x)));
    BiFunction<Atom, List<Atom>, Atom> share =
        (x, bin) -> {
          List<Atom> held = out.gather(List.of(adjoints, products, zeros), bin);
          Atom others =
              out.apply(MULTIPLY, held.get(0), out.apply(DIVIDE, held.get(1), nonzero.apply(x)));
          Atom alone = out.apply(EQUAL, held.get(2), out.convert(Primitive.I64, isZero(x)));
          Atom inside = out.inRange(bin, bins.shape());
          return out.apply(SELECT, out.apply(AND, inside, alone), others, out.zero(x.type()));
        };
    ledger.add(
        initial, out.generate(bins.shape(), bin -> share.apply(out.index(initial, bin), bin)));
    ledger.add(values, out.map(combination.size(), i -> share.apply(out.at(values, i), place(i))));
  }

  /** A histogram of a function of the values, and of what the bins held at first. */
  private Variable tally(Combiner combiner, UnaryOperator<Atom> term) {
    Algebra out = out();
    Atom start =
        out.generate(bins.shape(), bin -> term.apply(out.index(bins.arrays().getFirst(), bin)));
    return out.histogram(
        combination.size(),
        (Variable) start,
        combiner,
        this::place,
        i -> term.apply(combination.valuesAt(i).getFirst()));
  }

  private Atom isZero(Atom x) {
    return out().apply(EQUAL, x, out().zero(x.type()));
  }
}
