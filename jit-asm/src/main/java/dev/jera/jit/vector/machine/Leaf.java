package dev.jera.jit.vector.machine;

import dev.jera.imp.Code;
import dev.jera.imp.Slot;
import java.util.List;

/** Vector code that is small enough for one JVM method. Only scalars go in and out. */
public record Leaf(String name, List<Slot> parameters, List<Slot> results, List<Instruction> body) {
  public Code call() {
    return new Code.Call(name, parameters, results);
  }
}
