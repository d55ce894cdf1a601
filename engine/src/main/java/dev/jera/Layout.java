package dev.jera;

import dev.jera.core.EntryPoint;
import dev.jera.core.ValueType;
import dev.jera.runtime.Frame;
import dev.jera.runtime.Types;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.List;

/** Where an entry point's arrays and sizes are in its {@link Frame}. */
final class Layout {
  /** An array whose buffer is at a position, after its sizes. */
  record Slot(int position, int rank, Primitive element, boolean consumed) {
    long bytes(Frame frame) {
      long bytes = element.bytes();
      for (int size = position - rank; size < position; size++) {
        bytes *= frame.word(size);
      }
      return bytes;
    }
  }

  final List<Slot> arguments = new ArrayList<>();
  final List<Slot> results = new ArrayList<>();
  final int firstResult;

  /** For each position, the size that it holds as the program writes it, or empty. */
  private final List<String> sizes = new ArrayList<>();

  Layout(List<EntryPoint.Parameter> parameters, ValueType result) {
    for (EntryPoint.Parameter parameter : parameters) {
      add(parameter.type(), parameter.consumed(), arguments);
      if (Types.visible(parameter.type()).equals(new ValueType.Scalar(Primitive.I64))) {
        sizes.set(sizes.size() - 1, parameter.name());
      }
    }
    firstResult = sizes.size();
    add(result, false, results);
  }

  int width() {
    return sizes.size();
  }

  /** The value for a size that a Java argument left open: the one that the types ask for, or 0. */
  long settle(Frame frame, int position) {
    String size = sizes.get(position);
    for (int other = 0; other < firstResult && !size.isEmpty(); other++) {
      if (sizes.get(other).equals(size) && frame.word(other) >= 0) {
        return frame.word(other);
      }
    }
    return Types.constant(size, 0);
  }

  private void add(ValueType type, boolean consumed, List<Slot> slots) {
    Lists.pairwise(
        type.leaves(),
        Types.sizes(type),
        (leaf, names) -> {
          sizes.addAll(names);
          if (leaf.rank() > 0) {
            slots.add(new Slot(sizes.size(), leaf.rank(), leaf.primitive(), consumed));
          }
          sizes.add("");
        });
  }
}
