package dev.jera.jit.emit;

import dev.jera.imp.Code;
import dev.jera.imp.Local;
import dev.jera.imp.Pointer;
import dev.jera.imp.Slot;
import dev.jera.imp.Usage;
import dev.jera.jit.bytecode.Expression;
import dev.jera.jit.bytecode.MethodBuilder;
import dev.jera.jit.bytecode.Variable;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;

/** Where one method finds each slot: in a JVM variable, its split's frame, or the globals. */
final class Homes {
  private final Split split;
  private final MethodBuilder<?> method;
  private final Variable frame;
  private final Map<Slot, Variable> variables = new LinkedHashMap<>();

  /** Slots of the frame that are in JVM variables for the time being. */
  private final Map<Slot, Variable> borrowed = new HashMap<>();

  private record Cell(Expression words, Expression position) {}

  Homes(Split split, MethodBuilder<?> method, Variable frame) {
    this.split = split;
    this.method = method;
    this.frame = frame;
  }

  static Primitive type(Slot slot) {
    return switch (slot) {
      case Local local -> local.type();
      case Pointer _ -> Primitive.I64;
    };
  }

  Variable frame() {
    return frame;
  }

  Map<Slot, Variable> variables() {
    return variables;
  }

  Expression read(Slot slot) {
    return cell(slot)
        .map(cell -> Scalars.fromBits(type(slot), cell.words().element(cell.position())))
        .orElseGet(() -> variable(slot));
  }

  void write(Slot slot, Expression value) {
    cell(slot)
        .ifPresentOrElse(
            cell ->
                method.setElement(cell.words(), cell.position(), Scalars.toWord(type(slot), value)),
            () -> method.set(variable(slot), value));
  }

  /**
   * Emits a loop that lies wholly in this method, with its slots out of the frame meanwhile.
   * HotSpot would load and store them at every turn.
   */
  void borrowing(Code loop, Runnable emit) {
    if (split.shared().isEmpty() || !borrowed.isEmpty() || !split.holds(split.weights().of(loop))) {
      emit.run();
      return;
    }
    Usage usage = Usage.of(List.of(loop));
    for (Slot slot : Lists.concat(usage.read(), usage.written())) {
      if (split.shared().containsKey(slot) && !borrowed.containsKey(slot)) {
        Variable copy = method.variable(Scalars.carrier(type(slot)));
        method.set(copy, read(slot));
        borrowed.put(slot, copy);
      }
    }
    emit.run();
    Map<Slot, Variable> copies = Map.copyOf(borrowed);
    borrowed.clear();
    for (Slot slot : Lists.filter(usage.written(), copies::containsKey)) {
      write(slot, Objects.requireNonNull(copies.get(slot)));
    }
  }

  private Variable variable(Slot slot) {
    Variable copy = borrowed.get(slot);
    if (copy != null) {
      return copy;
    }
    return variables.computeIfAbsent(slot, _ -> method.variable(Scalars.carrier(type(slot))));
  }

  private Optional<Cell> cell(Slot slot) {
    if (borrowed.containsKey(slot)) {
      return Optional.empty();
    }
    OptionalInt global = split.linkage().globalPosition(slot);
    if (global.isPresent() && !split.isKernel()) {
      Expression globals = method.constant(long[].class, split.linkage().globals());
      return Optional.of(new Cell(globals, Expression.of(global.getAsInt())));
    }
    return Optional.ofNullable(split.shared().get(slot))
        .map(position -> new Cell(frame, Expression.of(position)));
  }
}
