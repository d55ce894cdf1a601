package dev.jera.loops;

import dev.jera.imp.Code;
import dev.jera.imp.CodeRewriter;
import dev.jera.imp.Local;
import dev.jera.imp.Pointer;
import dev.jera.imp.Slot;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Copies a loop or a kernel, with new slots for those that only it assigns. */
final class Copier extends CodeRewriter {
  private final Census whole;
  private final Census part;
  private final Map<Slot, Slot> copies = new HashMap<>();

  private Copier(Census whole, Code code) {
    this.whole = whole;
    this.part = Census.of(List.of(code));
  }

  /** The census is of the code that the loop stands in, and learns of the new slots. */
  static Code.For copy(Census whole, Code.For loop) {
    return (Code.For) new Copier(whole, loop).copy(loop);
  }

  static Code.Launch copy(Census whole, Code.Launch kernel) {
    return (Code.Launch) new Copier(whole, kernel).copy(kernel);
  }

  @Override
  public Local local(Local local) {
    return (Local) slot(local, () -> new Local(local.name(), local.type()));
  }

  @Override
  public Pointer pointer(Pointer pointer) {
    return (Pointer)
        slot(pointer, () -> new Pointer(pointer.name(), pointer.element(), pointer.space()));
  }

  private Slot slot(Slot slot, Supplier<Slot> fresh) {
    if (part.writes(slot) == 0 || part.writes(slot) < whole.writes(slot)) {
      return slot;
    }
    return copies.computeIfAbsent(
        slot,
        _ -> {
          Slot copy = fresh.get();
          whole.copied(slot, copy);
          return copy;
        });
  }
}
