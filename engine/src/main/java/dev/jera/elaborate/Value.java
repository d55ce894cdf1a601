package dev.jera.elaborate;

import dev.jera.core.Atom;
import dev.jera.core.Variable;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * What is known of a value while it is elaborated. An array of records or sums is one record or sum
 * whose leaves are arrays, so zipping and unzipping cost nothing.
 */
sealed interface Value {
  /** The empty record. It has a leaf so that an array of them has a size. */
  Value UNIT = of(Atom.of(false));

  /** A scalar, or an array of scalars. */
  record Data(Atom held) implements Value {}

  /**
   * The fields of a record in order or, if tagged, a sum: the position of its constructor, and then
   * a group for the payload of each.
   */
  record Group(List<Value> parts, boolean tagged) implements Value {}

  /** A function. Compared by identity, since its body is. */
  record Closure(int arity, Function<List<Value>, Value> body) implements Value {}

  /** The right to contribute to bins. */
  record Accumulator(Variable handle) implements Value {}

  static Value of(Atom atom) {
    return new Data(atom);
  }

  static Value tuple(List<Value> parts) {
    return new Group(parts, false);
  }

  default Atom atom() {
    return ((Data) this).held();
  }

  default Value part(int position) {
    return ((Group) this).parts().get(position);
  }

  /** The outer size of an array. */
  default Atom size() {
    return leaves().getFirst().type().shape().getFirst();
  }

  /** Applies a function to any number of arguments. */
  default Value apply(List<Value> arguments) {
    if (arguments.isEmpty()) {
      return this;
    }
    var function = (Closure) this;
    int missing = function.arity() - arguments.size();
    if (missing > 0) {
      return new Closure(missing, rest -> function.body().apply(Lists.concat(arguments, rest)));
    }
    return function
        .body()
        .apply(arguments.subList(0, function.arity()))
        .apply(Lists.drop(arguments, function.arity()));
  }

  default Value apply(Value... arguments) {
    return apply(List.of(arguments));
  }

  /** The parts that exist at run time. */
  default List<Atom> leaves() {
    List<Atom> leaves = new ArrayList<>();
    visit(leaves::add, _ -> {});
    return leaves;
  }

  /** The leaves of an array. */
  default List<Variable> arrays() {
    return Lists.map(leaves(), leaf -> (Variable) leaf);
  }

  /** The parts that exist only now: functions and accumulators. */
  default List<Value> staticParts() {
    List<Value> parts = new ArrayList<>();
    visit(_ -> {}, parts::add);
    return parts;
  }

  default Value map(UnaryOperator<Atom> change) {
    return switch (this) {
      case Data(Atom atom) -> of(change.apply(atom));
      case Group(List<Value> parts, boolean tagged) ->
          new Group(Lists.map(parts, part -> part.map(change)), tagged);
      case Closure _, Accumulator _ -> this;
    };
  }

  /** The same structure around other leaves. */
  default Value with(List<? extends Atom> leaves) {
    Iterator<? extends Atom> next = leaves.iterator();
    return map(_ -> next.next());
  }

  private void visit(Consumer<Atom> leaf, Consumer<Value> other) {
    switch (this) {
      case Data(Atom atom) -> leaf.accept(atom);
      case Group group -> group.parts().forEach(part -> part.visit(leaf, other));
      case Closure _, Accumulator _ -> other.accept(this);
    }
  }
}
