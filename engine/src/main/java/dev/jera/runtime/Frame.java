package dev.jera.runtime;

import dev.jera.core.EntryPoint;
import dev.jera.core.ValueType.Leaf;
import dev.jera.scalar.Constant;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The arguments and results of one call, unboxed. There is one position for each parameter of the
 * entry point's definition, and after those one for each result. A position holds a buffer if its
 * variable is an array, and otherwise a word with the {@link Constant#bits()} of a scalar.
 */
public class Frame {
  private final long[] words;
  private @Nullable Buffer @Nullable [] buffers;

  public Frame(int positions) {
    this.words = new long[positions];
  }

  /** A frame that is ready for a call. */
  public static Frame of(EntryPoint entry, List<Value> arguments) {
    var frame = new Frame(width(entry.parameterLeaves()) + width(entry.result().leaves()));
    frame.put(0, arguments);
    return frame;
  }

  /** How many positions the leaves take. */
  public static int width(List<Leaf> leaves) {
    int width = 0;
    for (Leaf leaf : leaves) {
      width += leaf.rank() + 1;
    }
    return width;
  }

  public final long word(int position) {
    return words[position];
  }

  public final void word(int position, long bits) {
    words[position] = bits;
  }

  public final Buffer buffer(int position) {
    return Objects.requireNonNull(Objects.requireNonNull(buffers)[position]);
  }

  public final void buffer(int position, Buffer buffer) {
    if (buffers == null) {
      buffers = new Buffer[words.length];
    }
    buffers[position] = buffer;
  }

  public final List<Value> arguments(EntryPoint entry) {
    return get(0, entry.parameterLeaves());
  }

  public final List<Value> results(EntryPoint entry) {
    return get(width(entry.parameterLeaves()), entry.result().leaves());
  }

  public final void results(EntryPoint entry, List<Value> results) {
    put(width(entry.parameterLeaves()), results);
  }

  /** The leaves from a position on. */
  public final List<Value> get(int position, List<Leaf> leaves) {
    var values = new ArrayList<Value>(leaves.size());
    for (Leaf leaf : leaves) {
      int start = position;
      values.add(
          leaf.rank() == 0
              ? new Value.Scalar(new Constant(leaf.primitive(), word(start)))
              : new Value.Array(
                  leaf.primitive(),
                  Lists.tabulate(leaf.rank(), axis -> word(start + axis)),
                  buffer(start + leaf.rank())));
      position += leaf.rank() + 1;
    }
    return values;
  }

  /** Stores leaves from a position on. */
  public final void put(int position, List<Value> values) {
    for (int i = 0; i < values.size(); i++) {
      switch (values.get(i)) {
        case Value.Scalar scalar -> word(position++, scalar.constant().bits());
        case Value.Array array -> {
          for (int axis = 0; axis < array.shape().size(); axis++) {
            word(position++, array.shape().get(axis));
          }
          buffer(position++, array.buffer());
        }
      }
    }
  }
}
