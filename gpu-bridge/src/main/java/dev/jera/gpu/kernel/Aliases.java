package dev.jera.gpu.kernel;

import dev.jera.imp.Code;
import dev.jera.imp.Pointer;
import dev.jera.imp.PointerGroups;

/**
 * Which of a kernel's pointers may name the same block.
 *
 * @param distinct whether each argument that is written names a block that no other does
 */
record Aliases(PointerGroups groups, boolean distinct) {
  boolean mayOverlap(Pointer a, Pointer b) {
    return groups.of(a).contains(b)
        || (!distinct && a.space() == Pointer.Space.GLOBAL && b.space() == Pointer.Space.GLOBAL);
  }

  /** A swap guards other memory only as the taking of a lock, which an exchange gives up. */
  boolean orders(Code.Atomic atomic) {
    return switch (atomic.access()) {
      case LOAD, EXCHANGE -> true;
      case COMPARE_AND_SWAP -> groups.isExchanged(atomic.pointer());
      case ADD, MIN, MAX, AND, OR, XOR -> false;
    };
  }

  /** Whether nothing writes to the pointer's block while the kernel runs. */
  boolean isConstant(Pointer pointer) {
    return distinct && pointer.space() == Pointer.Space.GLOBAL && !groups.isWritten(pointer);
  }

  /** Whether, besides, it names the same block throughout. */
  boolean isFixed(Pointer pointer) {
    return isConstant(pointer) && groups.of(pointer).size() == 1;
  }
}
