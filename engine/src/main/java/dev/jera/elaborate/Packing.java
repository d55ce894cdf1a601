package dev.jera.elaborate;

import dev.jera.core.Atom;
import dev.jera.core.Type;
import dev.jera.core.Variable;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The variables through which leaves enter or leave a scope: one for each dimension that is not
 * fixed outside it, and then one for each leaf.
 */
final class Packing {
  private final List<Variable> sizes = new ArrayList<>();
  private final List<Place> sources = new ArrayList<>();
  private final List<Variable> leaves = new ArrayList<>();

  /** One dimension of one leaf. */
  record Place(int leaf, int dimension) {
    Atom in(List<? extends Atom> atoms) {
      return atoms.get(leaf).type().shape().get(dimension);
    }

    Layout.Size inSlots(List<Layout.Slot> slots) {
      return slots.get(leaf).shape().get(dimension);
    }
  }

  /** What is known of a dimension. */
  sealed interface Extent {}

  record Fixed(Atom size) implements Extent {}

  /** Dimensions with equal keys are equal, and share a variable. */
  record Open(Object key) implements Extent {}

  static Extent fixedOr(@Nullable Atom size, Object key) {
    return size != null ? new Fixed(size) : new Open(key);
  }

  Packing(String name, List<Layout.Slot> slots, Function<Place, Extent> extents) {
    Map<Extent, Variable> open = new HashMap<>();
    for (Layout.Slot slot : slots) {
      List<Atom> shape = new ArrayList<>();
      while (shape.size() < slot.shape().size()) {
        var place = new Place(leaves.size(), shape.size());
        Extent extent = extents.apply(place);
        shape.add(
            extent instanceof Fixed(Atom size)
                ? size
                : open.computeIfAbsent(extent, _ -> size(place)));
      }
      leaves.add(new Variable(name, new Type(slot.primitive(), shape)));
    }
  }

  private Variable size(Place place) {
    sources.add(place);
    sizes.add(new Variable("size", Primitive.I64));
    return sizes.getLast();
  }

  List<Variable> variables() {
    return Lists.concat(sizes, leaves);
  }

  List<Variable> leaves() {
    return leaves;
  }

  /** What to give for each of the variables. */
  List<Atom> pack(List<Atom> given) {
    return Lists.concat(Lists.map(sources, place -> place.in(given)), given);
  }

  /** The leaves among what stands for each of the variables. */
  List<Variable> unpack(List<Variable> packed) {
    return Lists.drop(packed, sizes.size());
  }
}
