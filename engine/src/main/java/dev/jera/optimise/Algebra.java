package dev.jera.optimise;

import static dev.jera.scalar.Operator.ADD;
import static dev.jera.scalar.Operator.AND;
import static dev.jera.scalar.Operator.LESS;
import static dev.jera.scalar.Operator.LESS_OR_EQUAL;
import static dev.jera.scalar.Operator.MAX;
import static dev.jera.scalar.Operator.MIN;
import static dev.jera.scalar.Operator.OR;
import static dev.jera.scalar.Operator.SUBTRACT;

import dev.jera.core.Atom;
import dev.jera.core.Bins;
import dev.jera.core.Builder;
import dev.jera.core.Combiner;
import dev.jera.core.Elementwise;
import dev.jera.core.Expression.If;
import dev.jera.core.Expression.Prefix;
import dev.jera.core.Lambda;
import dev.jera.core.Origin;
import dev.jera.core.Sink;
import dev.jera.core.Subscript;
import dev.jera.core.Type;
import dev.jera.core.Variable;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** A builder that also writes zeros and sums of any type, and a few other idioms. */
public class Algebra extends Builder {
  public Algebra() {}

  public static List<Type> types(List<? extends Atom> atoms) {
    return Lists.map(atoms, Atom::type);
  }

  /** The operation that the combiner applies in every position and to every element, if one. */
  public static Optional<Operator> operator(Combiner combiner) {
    List<Optional<Operator>> each =
        Lists.tabulate(combiner.neutral().size(), k -> Elementwise.operator(combiner, k));
    return Set.copyOf(each).size() == 1 ? each.getFirst() : Optional.empty();
  }

  public static boolean adds(Combiner combiner) {
    return operator(combiner).equals(Optional.of(ADD));
  }

  /** The operation of a combiner of single scalars, if it has just one. */
  public static Optional<Operator> scalarOperator(Combiner combiner) {
    List<Atom> neutral = combiner.neutral();
    boolean scalar = neutral.size() == 1 && neutral.getFirst().type().rank() == 0;
    return scalar ? operator(combiner) : Optional.empty();
  }

  public static boolean picksExtreme(Combiner combiner) {
    return scalarOperator(combiner).filter(one -> one == MIN || one == MAX).isPresent();
  }

  public final Atom zero(Type type) {
    return replicate(type.shape(), Atom.of(type.primitive(), 0));
  }

  public final List<Atom> zeros(List<Type> types) {
    return Lists.map(types, this::zero);
  }

  /** The sum of two values of one type. For {@code bool} that is their disjunction. */
  public final Atom plus(Atom a, Atom b) {
    if (a.type().rank() == 0) {
      return apply(a.primitive() == Primitive.BOOL ? OR : ADD, a, b);
    }
    return map(a.type().shape().getFirst(), i -> plus(at((Variable) a, i), at((Variable) b, i)));
  }

  public final Combiner sum(List<Type> types) {
    int count = types.size();
    Lambda operator =
        lambda(
            Lists.concat(types, types),
            both -> Lists.tabulate(count, k -> plus(both.get(k), both.get(count + k))));
    return new Combiner(operator, zeros(types), true);
  }

  /** A combiner of scalars by a commutative operator. */
  public final Combiner combiner(Operator operator, Atom neutral) {
    List<Type> types = List.of(neutral.type(), neutral.type());
    return new Combiner(
        lambda(types, both -> List.of(apply(operator, both.getFirst(), both.getLast()))),
        List.of(neutral),
        true);
  }

  public final Variable at(Variable array, Atom index) {
    return index(array, List.of(index));
  }

  public final List<Atom> at(List<? extends Atom> arrays, List<? extends Atom> indices) {
    return Lists.map(arrays, array -> index((Variable) array, indices));
  }

  public final List<Variable> update(
      List<Variable> arrays, List<? extends Atom> indices, List<? extends Atom> values) {
    return Lists.zip(
        arrays,
        values,
        (Variable array, Atom value) -> update(array, Subscript.at(indices), value));
  }

  public final Variable map(Atom size, Function<Variable, Atom> element) {
    return tabulate(size, i -> List.of(element.apply(i))).getFirst();
  }

  /** An array of any rank, from its elements. */
  public final Atom generate(List<Atom> shape, Function<List<Atom>, Atom> element) {
    if (shape.isEmpty()) {
      return element.apply(List.of());
    }
    return map(
        shape.getFirst(),
        i -> generate(Lists.drop(shape, 1), rest -> element.apply(Lists.concat(List.of(i), rest))));
  }

  /** Runs an action for its contributions, at each point of a shape. */
  public final void everywhere(List<Atom> shape, Consumer<List<Atom>> action) {
    if (shape.isEmpty()) {
      action.accept(List.of());
      return;
    }
    parallel(
        shape.getFirst(),
        Origin.NONE,
        i -> {
          everywhere(Lists.drop(shape, 1), rest -> action.accept(Lists.concat(List.of(i), rest)));
          return List.of();
        });
  }

  public final List<Variable> scan(
      Atom size, Combiner combiner, Function<Variable, List<Atom>> values) {
    return tabulate(
        size,
        i -> let("scanned", types(combiner.neutral()), new Prefix(i, combiner, values.apply(i))));
  }

  public final Variable histogram(
      Atom size,
      Variable initial,
      Combiner combiner,
      Function<Variable, List<Atom>> place,
      Function<Variable, Atom> value) {
    var bins = new Bins(List.of(initial), initial.type().rank(), Optional.of(combiner));
    return parallel(
            size,
            Origin.NONE,
            i -> List.of(new Sink.Scatter(bins, place.apply(i), List.of(value.apply(i)))))
        .getFirst();
  }

  /** A branch whose results have the given types. */
  public final List<Atom> choose(
      Atom condition,
      List<Type> types,
      Supplier<List<? extends Atom>> then,
      Supplier<List<? extends Atom>> otherwise) {
    return List.copyOf(let("chosen", types, new If(condition, body(then), body(otherwise))));
  }

  /** The values if the condition holds, and otherwise zeros. */
  public final List<Atom> orZeros(
      Atom condition, List<Type> types, Supplier<List<? extends Atom>> then) {
    return choose(condition, types, then, () -> zeros(types));
  }

  public final Atom inRange(List<? extends Atom> indices, List<Atom> shape) {
    Atom inside = Atom.of(true);
    for (int d = 0; d < indices.size(); d++) {
      Atom low = apply(LESS_OR_EQUAL, Atom.of(0), indices.get(d));
      inside = apply(AND, inside, apply(AND, low, apply(LESS, indices.get(d), shape.get(d))));
    }
    return inside;
  }

  /** What the arrays hold at a place, or zeros if it is out of range. */
  public final List<Atom> gather(List<? extends Atom> arrays, List<? extends Atom> indices) {
    return orZeros(
        inRange(indices, arrays.getFirst().type().shape()),
        Lists.map(arrays, array -> array.type().row(indices.size())),
        () -> at(arrays, indices));
  }

  /** The position that is as far from the end as this one is from the start. */
  public final Atom mirror(Atom size, Atom index) {
    return apply(SUBTRACT, apply(SUBTRACT, size, Atom.of(1)), index);
  }

  /** A copy that shares no memory with the value. */
  public final Atom detach(Atom value) {
    return value instanceof Variable array && array.isArray() ? copy(array) : value;
  }
}
