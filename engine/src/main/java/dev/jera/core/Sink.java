package dev.jera.core;

import dev.jera.util.Lists;
import java.util.List;

/** Where values that a {@code Parallel} computes at each point go. */
public sealed interface Sink {
  /** The atoms that the sink takes from each point. */
  List<Atom> operands();

  /** The types of the sink's results, over axes of the given sizes. */
  List<Type> types(List<Atom> sizes);

  /**
   * A map: one array with a dimension for each axis.
   *
   * @param row the value's type, in sizes that are bound outside the {@code Parallel}
   */
  record Collect(Atom value, Type row) implements Sink {
    public Collect(Atom value) {
      this(value, value.type());
    }

    @Override
    public List<Atom> operands() {
      return List.of(value);
    }

    @Override
    public List<Type> types(List<Atom> sizes) {
      return List.of(row.arrayOf(sizes));
    }
  }

  /** A reduction along the last axis. The results have a dimension for each other axis. */
  record Reduce(Combiner combiner, List<Atom> values) implements Sink {
    @Override
    public List<Atom> operands() {
      return values;
    }

    @Override
    public List<Type> types(List<Atom> sizes) {
      List<Atom> segments = sizes.subList(0, sizes.size() - 1);
      return Lists.map(combiner.neutral(), neutral -> neutral.type().arrayOf(segments));
    }
  }

  /** A scatter or a histogram. The results are the bins afterwards. */
  record Scatter(Bins bins, List<Atom> indices, List<Atom> values) implements Sink {
    @Override
    public List<Atom> operands() {
      return Lists.concat(indices, values);
    }

    @Override
    public List<Type> types(List<Atom> sizes) {
      return Lists.map(bins.arrays(), Variable::type);
    }
  }
}
