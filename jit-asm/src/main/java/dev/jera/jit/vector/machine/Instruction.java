package dev.jera.jit.vector.machine;

import dev.jera.imp.Code;
import dev.jera.imp.Local;
import dev.jera.imp.Pointer;
import dev.jera.imp.Term;
import java.util.List;
import java.util.function.UnaryOperator;

/** A statement of the vector IR. Its terms are scalar. */
public sealed interface Instruction {
  /** The same instruction, with each block that it holds rewritten. */
  default Instruction withBlocks(UnaryOperator<List<Instruction>> rewrite) {
    return switch (this) {
      case If old ->
          new If(
              old.condition,
              old.rarelyFails,
              rewrite.apply(old.then),
              rewrite.apply(old.otherwise));
      case For old ->
          new For(old.index, old.from, old.to, rewrite.apply(old.body), rewrite.apply(old.pause));
      case Repeat old -> new Repeat(rewrite.apply(old.body), old.again, rewrite.apply(old.pause));
      case EachLane old -> new EachLane(old.turn, old.turns, rewrite.apply(old.body));
      case Definition _,
          Summarise _,
          PageOffset _,
          Advance _,
          Poll _,
          Scalar _,
          Store _,
          Unreachable _ ->
          this;
    };
  }

  /** Does nothing but write one register. */
  sealed interface Definition extends Instruction {
    Register target();

    /**
     * Whether it gives the same bits wherever it stands, and so is cheaper to repeat than to keep.
     */
    default boolean isConstant() {
      return this instanceof Pattern || this instanceof Broadcast(Register _, Term.Literal _);
    }
  }

  record Compute(Register target, Opcode opcode, List<Register> operands) implements Definition {}

  /** Shifts every lane by one {@code i32}. */
  record Shift(Register target, Opcode opcode, Register operand, Term count)
      implements Definition {}

  /** Takes each lane from the given lane of the operand. */
  record Permute(Register target, Register operand, List<Integer> sources) implements Definition {}

  /** The value is as wide as the target's element, or a {@code bool} for a mask. */
  record Broadcast(Register target, Term value) implements Definition {}

  /**
   * A broadcast that C2 cannot see into. If it knew a loop's starting values, it would move
   * operations on them into the previous turn, and carry their results in registers that it lacks.
   */
  record Seed(Register target, Term value) implements Definition {}

  /** The bits of each lane. */
  record Pattern(Register target, List<Long> lanes) implements Definition {}

  /** Reads from the element at the index, and then that many bytes further on. */
  record Load(Register target, Pointer pointer, Term index, int bytes) implements Definition {}

  record Store(Register value, Pointer pointer, Term index, int bytes) implements Instruction {}

  /** Sums a register up in a scalar. */
  record Summarise(Local target, Summary summary, Register operand) implements Instruction {}

  /** What {@link Summarise} gives. */
  enum Summary {
    ANY,
    ALL,
    /** An {@code i64} with a bit for each lane of a mask. */
    BITS,
    FIRST_LANE
  }

  /** How far into its page of memory an element lies, in bytes. */
  record PageOffset(Local target, Pointer pointer, Term index) implements Instruction {
    /** No machine has smaller pages. */
    public static final long PAGE = 4096;
  }

  /** An assignment, an alias, a store, or a call without results. */
  record Scalar(Code code) implements Instruction {}

  record If(
      Term condition, boolean rarelyFails, List<Instruction> then, List<Instruction> otherwise)
      implements Instruction {}

  /** The pause, if there is one, runs between two turns once in a long while. */
  record For(Local index, Term from, Term to, List<Instruction> body, List<Instruction> pause)
      implements Instruction {}

  /** Runs the body, and again for as long as the condition then holds. */
  record Repeat(List<Instruction> body, Term again, List<Instruction> pause)
      implements Instruction {}

  /**
   * Scalar work for each running lane. The turn is an {@code i32} that counts from 0, at least
   * once. It holds no register and no call that returns, so a loop around it is still an innermost
   * one.
   */
  record EachLane(Local turn, Term turns, List<Instruction> body) implements Instruction {}

  /** Points at an element, which must exist if the target is ever used. */
  record Advance(Pointer target, Pointer source, Term index) implements Instruction {}

  /** Lets the call be interrupted. */
  record Poll() implements Instruction {}

  /** Follows a call that always throws, so that no register has to survive the call. */
  record Unreachable() implements Instruction {}
}
