package dev.jera.elaborate;

import dev.jera.core.Atom;
import dev.jera.scalar.Primitive;
import dev.jera.typed.Term;
import dev.jera.util.Lists;
import java.util.Iterator;
import java.util.List;
import java.util.function.UnaryOperator;

/** A type with its parameters filled in, arranged like the {@link Value}s that have it. */
sealed interface Layout {
  /** The place of one leaf. */
  record Slot(Primitive primitive, List<Size> shape) implements Layout {}

  record Group(List<Layout> parts, boolean tagged) implements Layout {}

  record Closure(Layout result) implements Layout {}

  record Accumulator() implements Layout {}

  /** One dimension of a slot. */
  sealed interface Size {}

  record Known(Atom atom) implements Size {}

  /** A size that has not been evaluated, and may mention names that have no value yet. */
  record Pending(Term term, Environment environment) implements Size {}

  /** A size that differs between values of the type. */
  record Varying() implements Size {}

  default List<Slot> slots() {
    return switch (this) {
      case Slot slot -> List.of(slot);
      case Group group -> Lists.flatMap(group.parts(), Layout::slots);
      case Closure _, Accumulator _ -> List.of();
    };
  }

  /** Whether values have nothing but leaves. */
  default boolean isData() {
    return switch (this) {
      case Slot _ -> true;
      case Group group -> group.parts().stream().allMatch(Layout::isData);
      case Closure _, Accumulator _ -> false;
    };
  }

  /** The value that has this layout, which is all data, and the given leaves. */
  default Value around(Iterator<? extends Atom> leaves) {
    return this instanceof Group(List<Layout> parts, boolean tagged)
        ? new Value.Group(Lists.map(parts, part -> part.around(leaves)), tagged)
        : Value.of(leaves.next());
  }

  /** Changes each slot's shape, in order. */
  default Layout mapShapes(UnaryOperator<List<Size>> change) {
    return switch (this) {
      case Slot(Primitive primitive, List<Size> shape) -> new Slot(primitive, change.apply(shape));
      case Group(List<Layout> parts, boolean tagged) ->
          new Group(Lists.map(parts, part -> part.mapShapes(change)), tagged);
      case Closure _, Accumulator _ -> this;
    };
  }

  default Layout mapSizes(UnaryOperator<Size> change) {
    return mapShapes(shape -> Lists.map(shape, change));
  }
}
