package dev.jera.jit.emit;

import dev.jera.imp.Code;
import dev.jera.imp.Slot;
import dev.jera.jit.bytecode.Assembly;
import dev.jera.jit.bytecode.Expression;
import dev.jera.jit.execute.Routine;
import java.util.List;
import java.util.OptionalInt;

/** What a method needs to know about the program around it. Thread-safe. */
public interface Linkage {
  Assembly assembly();

  /** Whether pointers are addresses, rather than handles for the strand's session. */
  boolean isAddressable();

  /** How many threads may share a kernel. */
  int workers();

  /** The {@link Routine} that implements a procedure. */
  Expression procedure(String name);

  /** About how much stack one call of the procedure takes, or 0 if that need not be counted. */
  int frameBytes(String procedure);

  /** A word for each global. */
  long[] globals();

  OptionalInt globalPosition(Slot slot);

  /** The block that holds a table. */
  long table(Code.Table table);

  /** What runs a {@link Code.Launch} or a {@link Code.GridLaunch}. */
  Launcher launcher(Code launch);

  /**
   * A kernel as the host sees it.
   *
   * @param routine takes a word for each parameter, and then the size of each range and the work,
   *     or the numbers of blocks and threads
   */
  record Launcher(List<Slot> parameters, Routine routine) {}
}
