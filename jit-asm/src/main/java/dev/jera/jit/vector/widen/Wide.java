package dev.jera.jit.vector.widen;

import dev.jera.jit.vector.machine.Register;
import dev.jera.jit.vector.machine.Shape;
import java.util.List;

/**
 * A value in every lane: registers of one shape, the lowest lanes first. A {@code bool} is masks.
 */
record Wide(List<Register> parts) {
  Shape shape() {
    return parts.getFirst().shape();
  }
}
