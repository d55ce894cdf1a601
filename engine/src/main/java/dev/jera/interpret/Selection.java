package dev.jera.interpret;

import dev.jera.core.Atom;
import dev.jera.core.Subscript;
import dev.jera.core.Variable;
import java.util.List;

/** Reads and writes the element or slice that subscripts pick from an array. */
final class Selection {
  private static final int NO_RANGE = -1;

  private final Slots slots;
  private final int array;
  private final int rank;
  private final int[] starts;
  private final int[] counts;
  private final int[] steps;

  Selection(Slots slots, Variable array, List<Subscript> subscripts) {
    this.slots = slots;
    this.array = slots.of(array);
    rank = Subscript.select(array.type(), subscripts).rank();
    starts = new int[subscripts.size()];
    counts = new int[starts.length];
    steps = new int[starts.length];
    for (int d = 0; d < starts.length; d++) {
      switch (subscripts.get(d)) {
        case Subscript.At at -> {
          starts[d] = slots.of(at.index());
          counts[d] = NO_RANGE;
        }
        case Subscript.Range range -> {
          starts[d] = slots.of(range.start());
          counts[d] = slots.of(range.count());
          steps[d] = slots.of(range.step());
        }
      }
    }
  }

  Step read(Variable result) {
    int to = slots.of(result);
    return rank == 0
        ? registers -> registers.words[to] = registers.arrays[array].data[element(registers)]
        : registers -> registers.arrays[to] = slice(registers);
  }

  Step write(Atom value) {
    int from = slots.of(value);
    return rank == 0
        ? registers -> registers.arrays[array].data[element(registers)] = registers.words[from]
        : registers -> slice(registers).assign(registers.arrays[from]);
  }

  private int element(Registers registers) {
    View view = registers.arrays[array];
    long place = view.offset;
    for (int d = 0; d < starts.length; d++) {
      place += view.distance(d, registers.words[starts[d]]);
    }
    return (int) place;
  }

  private View slice(Registers registers) {
    View view = registers.arrays[array];
    var shape = new long[rank];
    var strides = new long[rank];
    long place = view.offset;
    int kept = 0;
    for (int d = 0; d < view.shape.length; d++) {
      if (d >= starts.length) {
        shape[kept] = view.shape[d];
        strides[kept++] = view.strides[d];
      } else if (counts[d] == NO_RANGE) {
        place += view.distance(d, registers.words[starts[d]]);
      } else {
        long start = registers.words[starts[d]];
        long count = registers.words[counts[d]];
        long step = registers.words[steps[d]];
        if (count != 0) {
          view.distance(d, start + (count - 1) * step);
          place += view.distance(d, start);
        }
        shape[kept] = count;
        strides[kept++] = view.strides[d] * step;
      }
    }
    return new View(view.data, place, shape, strides);
  }
}
