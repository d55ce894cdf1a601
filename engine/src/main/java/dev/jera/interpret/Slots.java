package dev.jera.interpret;

import dev.jera.core.Atom;
import dev.jera.core.Variable;
import dev.jera.util.Lists;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Gives each atom of one function a slot, and makes the steps that pass values between slots. */
final class Slots {
  private final Map<Atom, Integer> numbers = new HashMap<>();

  int of(Atom atom) {
    return numbers.computeIfAbsent(atom, _ -> numbers.size());
  }

  int[] of(List<? extends Atom> atoms) {
    var slots = new int[atoms.size()];
    Arrays.setAll(slots, i -> of(atoms.get(i)));
    return slots;
  }

  /** The words that an activation starts with. */
  long[] literals() {
    var words = new long[numbers.size()];
    numbers.forEach(
        (atom, slot) ->
            words[slot] = atom instanceof Atom.Literal literal ? literal.value().bits() : 0);
    return words;
  }

  /** Assigns all the variables at once. */
  Step move(List<Variable> targets, List<? extends Atom> sources) {
    int[] to = of(targets);
    int[] from = of(sources);
    if (sources.stream().noneMatch(targets::contains)) {
      return registers -> registers.load(to, registers, from);
    }
    List<Variable> spare = Lists.map(targets, target -> new Variable("spare", target.type()));
    return Step.of(move(spare, sources), move(targets, spare));
  }

  /** Assigns the variables, giving each array memory of its own. */
  Step copy(List<Variable> targets, List<? extends Atom> sources) {
    int[] arrays = of(Lists.filter(targets, Variable::isArray));
    return Step.of(
        move(targets, sources),
        registers -> {
          for (int slot : arrays) {
            registers.arrays[slot] = registers.arrays[slot].copy();
          }
        });
  }

  Step allocate(Variable array) {
    int slot = of(array);
    int[] shape = of(array.shape());
    return registers -> registers.arrays[slot] = View.allocate(registers.words(shape));
  }

  /** Checks that the arrays among the variables have the shapes that their types claim. */
  Step checkShapes(List<Variable> variables) {
    return Step.of(Lists.map(Lists.filter(variables, Variable::isArray), this::checkShape));
  }

  private Step checkShape(Variable array) {
    int slot = of(array);
    int[] shape = of(array.shape());
    return registers -> {
      View view = registers.arrays[slot];
      for (int d = 0; d < shape.length; d++) {
        if (view.shape[d] != registers.words[shape[d]]) {
          throw new IllegalStateException(
              "the size of " + array + " is untrue", view.mismatch(registers.words(shape)));
        }
      }
    };
  }
}
