package dev.jera.jit.vector;

import dev.jera.imp.Code;
import dev.jera.imp.Procedure;
import dev.jera.imp.Slot;
import dev.jera.jit.bytecode.Assembly;
import dev.jera.jit.bytecode.Expression;
import dev.jera.jit.emit.Linkage;
import dev.jera.jit.emit.ProcedureEmitter;
import dev.jera.jit.vector.emit.VectorMethod;
import dev.jera.jit.vector.machine.Leaf;
import dev.jera.jit.vector.machine.Library;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/** A program's linkage, with the leaves and procedures of one vector kernel added. */
final class VectorLinkage implements Linkage {
  private final Linkage program;
  private final Map<String, Expression> routines = new HashMap<>();
  private final List<VectorMethod> methods = new ArrayList<>();

  VectorLinkage(Linkage program, Library library) {
    this.program = program;
    for (Procedure procedure : library.procedures()) {
      routines.put(procedure.name(), ProcedureEmitter.declare(this, procedure).expression());
    }
    for (Leaf leaf : library.leaves()) {
      var method = new VectorMethod(this, leaf);
      methods.add(method);
      routines.put(leaf.name(), method.routine());
    }
  }

  List<VectorMethod> methods() {
    return methods;
  }

  @Override
  public Expression procedure(String name) {
    Expression routine = routines.get(name);
    return routine == null ? program.procedure(name) : routine;
  }

  /** A kernel's own procedures are on the stack at most once, so they are not counted. */
  @Override
  public int frameBytes(String procedure) {
    return routines.containsKey(procedure) ? 0 : program.frameBytes(procedure);
  }

  @Override
  public Assembly assembly() {
    return program.assembly();
  }

  @Override
  public boolean isAddressable() {
    return program.isAddressable();
  }

  @Override
  public int workers() {
    return program.workers();
  }

  @Override
  public long[] globals() {
    return program.globals();
  }

  /** Procedures are handed all that they read. */
  @Override
  public OptionalInt globalPosition(Slot slot) {
    return OptionalInt.empty();
  }

  @Override
  public long table(Code.Table table) {
    return program.table(table);
  }

  @Override
  public Launcher launcher(Code launch) {
    return program.launcher(launch);
  }
}
