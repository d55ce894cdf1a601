package dev.jera.jit.vector.analysis;

import dev.jera.imp.Code;
import dev.jera.imp.CodeWalker;
import dev.jera.imp.Slot;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Numbers the reads and writes of some code in textual order, and knows the stretch that each
 * statement, block and slot spans. No statement may stand in the code twice.
 */
public final class Extents {
  private final Map<Object, Extent> parts = new IdentityHashMap<>();
  private final Map<Slot, Extent> slots = new HashMap<>();
  private final Map<Slot, Integer> writes = new HashMap<>();
  private int position;

  /** Both ends are included. */
  record Extent(int first, int last) {
    boolean contains(Extent other) {
      return first <= other.first && other.last <= last;
    }
  }

  public Extents(List<Code> body) {
    new CodeWalker() {
      @Override
      public void block(List<Code> block) {
        int first = ++position;
        super.block(block);
        parts.put(block, new Extent(first, ++position));
      }

      @Override
      public void code(Code code) {
        int first = ++position;
        super.code(code);
        parts.put(code, new Extent(first, ++position));
      }

      @Override
      protected void read(Slot slot) {
        slots.merge(slot, new Extent(0, ++position), Extents::join);
      }

      @Override
      protected void write(Slot slot) {
        position++;
        slots.merge(slot, new Extent(position, position), Extents::join);
        writes.merge(slot, 1, Integer::sum);
      }
    }.block(body);
  }

  /** Whether the slot has more than one value, counting any that it brings into the code. */
  public boolean isMutable(Slot slot) {
    return writes.getOrDefault(slot, 0) > 1 || isCarriedIn(slot);
  }

  /** For a slot that is about to be given assignments that the code does not show. */
  public void declareMutable(Slot slot) {
    writes.put(slot, 2);
  }

  /** Whether the slot is used outside the statement. */
  public boolean escapes(Slot slot, Code code) {
    return !ofPart(code).contains(of(slot));
  }

  boolean isCarriedIn(Slot slot) {
    return writes.containsKey(slot) && of(slot).first() == 0;
  }

  Extent of(Slot slot) {
    return Objects.requireNonNull(slots.get(slot));
  }

  /** For a statement or a block that is not empty. */
  Extent ofPart(Object part) {
    return Objects.requireNonNull(parts.get(part));
  }

  private static Extent join(Extent earlier, Extent later) {
    return new Extent(earlier.first(), later.last());
  }
}
