package dev.jera.interpret;

import dev.jera.core.Atom;
import dev.jera.core.Axis;
import dev.jera.core.Bins;
import dev.jera.core.Combiner;
import dev.jera.core.Expression.Parallel;
import dev.jera.core.Expression.Prefix;
import dev.jera.core.Sink;
import dev.jera.core.Subscript;
import dev.jera.core.Variable;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.List;

/**
 * Turns parallel constructs into steps that visit the points in order. What has been combined so
 * far lives in the combiner's own left parameters.
 */
record ParallelTranslator(Slots slots, Translator translator) {
  /** What a sink does at the start, around each run of the last axis, and at each point. */
  private record Drain(Step open, Step beforeSegment, Step atPoint, Step afterSegment) {}

  Step parallel(Parallel parallel, List<Variable> results) {
    List<Variable> indices = Lists.map(parallel.axes(), Axis::index);
    List<Drain> drains =
        Lists.zip(
            parallel.sinks(), parallel.bySink(results), (sink, own) -> drain(sink, own, indices));
    Step point =
        Step.of(
            translator.statements(parallel.statements()),
            Step.of(Lists.map(drains, Drain::atPoint)));
    Axis last = parallel.axes().getLast();
    Step nest =
        Step.of(
            Step.of(Lists.map(drains, Drain::beforeSegment)),
            translator.count(last.index(), last.size(), point),
            Step.of(Lists.map(drains, Drain::afterSegment)));
    for (Axis axis : Lists.drop(parallel.axes().reversed(), 1)) {
      nest = translator.count(axis.index(), axis.size(), nest);
    }
    return Step.of(Step.of(Lists.map(drains, Drain::open)), nest);
  }

  private Drain drain(Sink sink, List<Variable> results, List<Variable> indices) {
    return switch (sink) {
      case Sink.Collect collect ->
          new Drain(
              allocate(results),
              Step.NOTHING,
              store(results, indices, List.of(collect.value())),
              Step.NOTHING);
      case Sink.Reduce(Combiner combiner, List<Atom> values) -> {
        List<Variable> segment = indices.subList(0, indices.size() - 1);
        yield new Drain(
            segment.isEmpty() ? Step.NOTHING : allocate(results),
            slots.copy(combiner.left(), combiner.neutral()),
            combine(combiner, values),
            segment.isEmpty()
                ? slots.copy(results, combiner.left())
                : store(results, segment, combiner.left()));
      }
      case Sink.Scatter scatter ->
          new Drain(
              slots.move(results, scatter.bins().arrays()),
              Step.NOTHING,
              write(scatter.bins(), scatter.indices(), scatter.values()),
              Step.NOTHING);
    };
  }

  Step prefix(Prefix prefix, List<Variable> results) {
    Combiner combiner = prefix.combiner();
    int index = slots.of(prefix.index());
    Step restart = slots.copy(combiner.left(), combiner.neutral());
    return Step.of(
        registers -> (registers.words[index] == 0 ? restart : Step.NOTHING).run(registers),
        combine(combiner, prefix.values()),
        slots.copy(results, combiner.left()));
  }

  /** Writes values to one place in the bins, unless it is out of range. */
  Step write(Bins bins, List<Atom> indices, List<Atom> values) {
    var steps = new ArrayList<Step>();
    List<? extends Atom> stored = values;
    if (bins.combiner().isPresent()) {
      Combiner combiner = bins.combiner().get();
      Lists.pairwise(
          bins.arrays(),
          combiner.left(),
          (array, left) -> steps.add(selection(array, indices).read(left)));
      steps.add(combine(combiner, values));
      // One result may be a view of another's bin.
      steps.add(slots.copy(combiner.left(), combiner.left()));
      stored = combiner.left();
    }
    steps.add(store(bins.arrays(), indices, stored));
    Step write = Step.of(steps);
    int[] place = slots.of(indices);
    int[] shape = slots.of(bins.shape());
    return registers -> {
      for (int d = 0; d < place.length; d++) {
        if (Long.compareUnsigned(registers.words[place[d]], registers.words[shape[d]]) >= 0) {
          return;
        }
      }
      write.run(registers);
    };
  }

  private Step combine(Combiner combiner, List<Atom> values) {
    return Step.of(
        slots.move(combiner.right(), values),
        slots.checkShapes(combiner.operator().parameters()),
        translator.body(combiner.operator().body(), combiner.left()));
  }

  private Step allocate(List<Variable> arrays) {
    return Step.of(Lists.map(arrays, slots::allocate));
  }

  private Step store(
      List<Variable> arrays, List<? extends Atom> indices, List<? extends Atom> values) {
    return Step.of(
        Lists.<Variable, Atom, Step>zip(
            arrays, values, (array, value) -> selection(array, indices).write(value)));
  }

  private Selection selection(Variable array, List<? extends Atom> indices) {
    return new Selection(slots, array, Subscript.at(indices));
  }
}
