package dev.jera.gpu.kernel;

import dev.jera.diagnostic.Fault;
import dev.jera.imp.Code;
import dev.jera.imp.Code.Access;
import dev.jera.imp.Local;
import dev.jera.imp.Pointer;
import dev.jera.imp.Term;
import dev.jera.scalar.Constant;
import java.util.List;

/** A statement of a device kernel. Its operands are locals and literals. */
public sealed interface Step {
  Step BARRIER = new Wait(Code.Synchronise.BARRIER);

  /** The value is an operand, a query, or one basic operation that is not a flooring division. */
  record Assign(Local target, Term value) implements Step {}

  /** Makes the target name the source's block. */
  record Point(Pointer target, Pointer source) implements Step {}

  /** Makes the target name the block's shared memory from an {@code i32} number of bytes on. */
  record Carve(Pointer target, Term offset) implements Step {}

  /** Makes the target name private memory for so many elements, aligned to 16 bytes. */
  record Reserve(Pointer target, long count) implements Step {
    /** With the padding that a wide load may reach. */
    public long bytes() {
      return Math.ceilDiv(Math.max(1, count) * target.element().bytes(), 16) * 16;
    }
  }

  /** Reads a power of two of adjacent elements, which are aligned to their total size. */
  record Load(List<Local> targets, Address address) implements Step {}

  /** Writes elements as {@link Load} reads them. */
  record Store(Address address, List<Term> values) implements Step {}

  /** Only the atomics on a lock need to be ordered with other accesses. */
  record Atomic(
      Access access, boolean ordered, List<Local> old, Address address, List<Term> operands)
      implements Step {
    /** Whether this only reads, as coherently as an atomic does but without ordering anything. */
    public boolean peeks() {
      return access == Access.OR
          && operands.getFirst() instanceof Term.Literal(Constant value)
          && value.bits() == 0;
    }
  }

  /** Takes a 32-bit word from another lane of the warp. */
  record Shuffle(Local target, Term value, Term lane) implements Step {}

  /** Whether the condition holds in any thread of the warp or, as a barrier, of the block. */
  record Vote(Local target, Term condition, boolean wholeBlock) implements Step {}

  /** A barrier or a fence. There are no pauses in a finished kernel. */
  record Wait(Code.Synchronise kind) implements Step {}

  /** Reports that a check has failed. There are none in a finished kernel. */
  record Fail(Fault fault, List<Term> values) implements Step {}

  record If(Term condition, List<Step> then, List<Step> otherwise) implements Step {}

  /** Runs the body, and again while the condition holds. */
  record Repeat(List<Step> body, Term condition) implements Step {}

  /** Steps that a {@link Leave} with the same number jumps to the end of. */
  record Region(int label, List<Step> body) implements Step {}

  record Leave(int label) implements Step {}

  /**
   * The element at {@code index + offset}.
   *
   * @param index an {@code i32} or {@code i64}
   * @param alignment a power of two that divides the index
   */
  record Address(Pointer pointer, Term index, long offset, long alignment) {}
}
