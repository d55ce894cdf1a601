package dev.jera.imp;

import dev.jera.diagnostic.Fault;
import dev.jera.diagnostic.Span;
import dev.jera.scalar.Constant;
import java.util.List;

/** A statement. */
public sealed interface Code {
  record Assign(Local target, Term value) implements Code {}

  /** Makes the target name the source's block. */
  record Alias(Pointer target, Pointer source) implements Code {}

  record Store(Pointer pointer, Term index, Term value) implements Code {}

  record If(Term condition, List<Code> then, List<Code> otherwise) implements Code {}

  /**
   * Counts an {@code i64} from {@code from} up to {@code to}, which are evaluated once.
   *
   * @param independent whether iterations may run at once: nothing passes from one to another
   *     except through {@link Combine}, {@link Serial} and the scratch blocks. If two store to one
   *     place, either may win, as long as the same one wins everywhere.
   * @param scratch blocks that are allocated outside the loop, but whose contents matter only
   *     within one iteration. Iterations that run at once need one each.
   */
  record For(
      Local index, Term from, Term to, boolean independent, List<Pointer> scratch, List<Code> body)
      implements Code {
    public For withBody(List<Code> newBody) {
      return new For(index, from, to, independent, scratch, newBody);
    }
  }

  record While(Term condition, List<Code> body) implements Code {}

  /**
   * Assigns the values to the fold's operands and runs its step. It stands directly in the body of
   * the loop that carries the fold.
   */
  record Combine(Fold fold, List<Term> values) implements Code {}

  /** Code that the iterations of independent loops around it must run one at a time, in order. */
  record Serial(List<Code> body) implements Code {}

  /** Stops the call unless the condition holds. */
  record Check(Term condition, Fault fault, List<Term> values) implements Code {}

  /**
   * A block of undefined contents, with as many elements as the product of the shape. It is an
   * error, not undefined, if that overflows or does not fit.
   */
  record Allocate(Pointer target, List<Term> shape) implements Code {}

  /** A block that lives as long as the program and is never written. */
  record Table(Pointer target, List<Constant> elements) implements Code {}

  /** Notes the height of the stack of blocks in an {@code i64}. */
  record Mark(Local target) implements Code {}

  /** Frees the blocks above the mark that none of the pointers names. */
  record Release(Local mark, List<Pointer> keep) implements Code {}

  /** Blocks that the results name stay on the caller's stack. */
  record Call(String procedure, List<Slot> arguments, List<Slot> results) implements Code {}

  /**
   * A CPU kernel. The scheduler cuts the space that the ranges span into boxes, and runs the body
   * once for each, on any thread, beginning them in row-major order. The host goes on when all are
   * done.
   *
   * @param work about how many simple operations one point costs, as an {@code i64}
   */
  record Launch(Kernel kernel, List<Range> ranges, Term work, List<Code> body) implements Code {}

  /** One side of a box: from {@code start} up to {@code end}, within 0 up to {@code size}. */
  record Range(Local start, Local end, Term size) {}

  /** A GPU kernel. Every thread runs the body. The host need not wait for it. */
  record GridLaunch(Kernel kernel, Term blocks, Term threads, List<Code> body) implements Code {}

  /** What a kernel is called, in letters, digits and underscores, and where it comes from. */
  record Kernel(String name, Span span) {}

  /**
   * An indivisible access to a 32-bit or 64-bit element, which gives the old value. Where the
   * target allows, a swap or an {@code OR} with zeros may take an aligned pair of 64-bit elements.
   *
   * @param operands none for a load, the expected and the new value for a swap, otherwise one; each
   *     for every element
   */
  record Atomic(Access access, List<Local> old, Pointer pointer, Term index, List<Term> operands)
      implements Code {}

  /** The first three acquire and release, and take integers. The others order nothing. */
  enum Access {
    LOAD,
    EXCHANGE,
    COMPARE_AND_SWAP,
    /** On integers and, on a GPU, floats. */
    ADD,
    MIN,
    MAX,
    AND,
    OR,
    XOR
  }

  /**
   * Takes the value from another thread of the warp, by its {@code i32} lane. All threads take
   * part.
   */
  record Shuffle(Local target, Term value, Term lane) implements Code {}

  /** Ways for threads to wait for one another. */
  enum Synchronise implements Code {
    /**
     * One turn of a loop that waits for another thread. Stops the kernel if that one has failed.
     */
    PAUSE,
    /** Waits for all threads of the block, and makes their writes visible to it. */
    BARRIER,
    /** Makes this thread's earlier writes visible to the device before its later ones. */
    FENCE
  }
}
