package dev.jera.lower.grid;

import dev.jera.imp.Code;
import dev.jera.imp.Local;
import dev.jera.imp.Pointer;
import dev.jera.imp.Slot;
import dev.jera.imp.Usage;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;

/**
 * A point of a segmented reduction, taken apart as a product: values that all points of a row
 * share, values that all points of a column share, and the rest. Rows and columns are the two axes
 * before the reduced one.
 *
 * @param rest the point's code, which finds the factors' values already assigned
 */
record Factors(Side rows, Side columns, List<Code> rest) {
  /**
   * The values that move with one of the two axes and the reduced one, and come from memory.
   *
   * @param code computes them, and makes the checks that concern this side alone
   * @param alongDepth whether they are contiguous along the reduced axis rather than their own
   */
  record Side(Local index, List<Local> values, List<Code> code, boolean alongDepth) {}

  /** The point's factors, if it is straight code with some on each side. */
  static Optional<Factors> of(Point point) {
    int rank = point.indices.size();
    if (rank < 3
        || !point.whole.stream()
            .allMatch(code -> code instanceof Code.Assign || code instanceof Code.Check)) {
      return Optional.empty();
    }
    Local row = point.indices.get(rank - 3);
    Local column = point.indices.get(rank - 2);
    Local depth = point.indices.getLast();
    // Each local of the point's own is assigned once. The running values move with everything.
    var moves = new HashMap<Slot, Set<Local>>();
    point.indices.forEach(index -> moves.put(index, Set.of(index)));
    point.reduced.forEach(running -> moves.put(running, Set.copyOf(point.indices)));
    var loaded = new HashSet<Slot>();
    var usedByBoth = new LinkedHashSet<Slot>();
    var oneSided = new ArrayList<Map.Entry<Code, Set<Local>>>();
    boolean guarded = false;
    for (Code code : point.whole) {
      Set<Slot> read = Usage.of(List.of(code)).read();
      Set<Local> axes =
          new HashSet<>(Lists.flatMap(read, (Slot slot) -> moves.getOrDefault(slot, Set.of())));
      if (guarded || (axes.contains(row) && axes.contains(column))) {
        // What follows a check on both axes may rely on it, so cannot be computed beforehand.
        guarded |= code instanceof Code.Check;
        axes.addAll(point.indices);
        usedByBoth.addAll(read);
      } else {
        oneSided.add(Map.entry(code, axes));
      }
      if (code instanceof Code.Assign(Local target, _)) {
        moves.put(target, axes);
        if (read.stream().anyMatch(slot -> slot instanceof Pointer || loaded.contains(slot))) {
          loaded.add(target);
        }
      }
    }
    var accesses = new Accesses(point);
    BiFunction<Local, Local, Side> side =
        (own, other) -> {
          List<Slot> values =
              Lists.filter(
                  usedByBoth,
                  slot -> {
                    Set<Local> axes = moves.getOrDefault(slot, Set.of());
                    return loaded.contains(slot)
                        && axes.contains(own)
                        && axes.contains(depth)
                        && !axes.contains(other);
                  });
          return new Side(
              own,
              Lists.map(values, Local.class::cast),
              Lists.map(
                  Lists.filter(oneSided, entry -> !entry.getValue().contains(other)),
                  Map.Entry::getKey),
              accesses.loadsAlong(depth, own) >= accesses.loadsAlong(own, depth));
        };
    Side rows = side.apply(row, column);
    Side columns = side.apply(column, row);
    Set<Code> staged = Collections.newSetFromMap(new IdentityHashMap<>());
    oneSided.forEach(entry -> staged.add(entry.getKey()));
    List<Local> factors = Lists.concat(rows.values(), columns.values());
    List<Code> rest =
        Lists.filter(
            point.whole,
            code ->
                !staged.contains(code)
                    || (code instanceof Code.Assign assign && !factors.contains(assign.target())));
    return rows.values().isEmpty() || columns.values().isEmpty()
        ? Optional.empty()
        : Optional.of(new Factors(rows, columns, rest));
  }

  /** The bytes of one value of each factor. */
  int bytes() {
    return Lists.concat(rows.values(), columns.values()).stream()
        .mapToInt(value -> value.type().bytes())
        .sum();
  }
}
