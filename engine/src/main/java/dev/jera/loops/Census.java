package dev.jera.loops;

import dev.jera.imp.Code;
import dev.jera.imp.CodeWalker;
import dev.jera.imp.Procedure;
import dev.jera.imp.Slot;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** How often some code mentions each slot. */
public final class Census extends CodeWalker {
  private final Map<Slot, Integer> reads = new HashMap<>();
  private final Map<Slot, Integer> writes = new HashMap<>();

  public static Census of(List<Code> block) {
    var census = new Census();
    census.block(block);
    return census;
  }

  /** The caller counts as writing the parameters and reading the results. */
  static Census of(Procedure procedure) {
    Census census = of(procedure.body());
    procedure.parameters().forEach(census::write);
    procedure.results().forEach(census::read);
    return census;
  }

  public int reads(Slot slot) {
    return reads.getOrDefault(slot, 0);
  }

  int writes(Slot slot) {
    return writes.getOrDefault(slot, 0);
  }

  /** Holds too for a slot that a pass has made since the count. */
  boolean isSingle(Slot slot) {
    return writes(slot) <= 1;
  }

  /** Counts a new slot as written as often as the one that it copies. */
  void copied(Slot original, Slot copy) {
    writes.put(copy, writes(original));
  }

  void forgetRead(Slot slot) {
    reads.merge(slot, -1, Integer::sum);
  }

  @Override
  protected void read(Slot slot) {
    reads.merge(slot, 1, Integer::sum);
  }

  @Override
  protected void write(Slot slot) {
    writes.merge(slot, 1, Integer::sum);
  }
}
