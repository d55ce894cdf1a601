package dev.jera.jit.multicore;

import dev.jera.imp.Code;
import dev.jera.imp.Slot;
import dev.jera.jit.bytecode.Assembly;
import dev.jera.jit.bytecode.Expression;
import dev.jera.jit.emit.Linkage;
import java.util.OptionalInt;

/** The surroundings of a kernel that belongs to no program, so has nothing to link to. */
record Standalone(Assembly assembly, int workers) implements Linkage {
  Standalone(int workers) {
    this(new Assembly(), workers);
  }

  @Override
  public boolean isAddressable() {
    return true;
  }

  @Override
  public OptionalInt globalPosition(Slot slot) {
    return OptionalInt.empty();
  }

  @Override
  public long[] globals() {
    throw missing("globals");
  }

  @Override
  public Expression procedure(String name) {
    throw missing(name);
  }

  @Override
  public int frameBytes(String procedure) {
    throw missing(procedure);
  }

  @Override
  public long table(Code.Table table) {
    throw missing("tables");
  }

  @Override
  public Launcher launcher(Code launch) {
    throw missing("kernels");
  }

  private static IllegalStateException missing(String what) {
    return new IllegalStateException("a kernel that stands alone has no " + what);
  }
}
