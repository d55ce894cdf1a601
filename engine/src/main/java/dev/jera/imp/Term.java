package dev.jera.imp;

import dev.jera.scalar.Constant;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import java.util.List;

/** A scalar expression without effects. All operands are evaluated, even those of a select. */
public sealed interface Term permits Local, Term.Literal, Term.Apply, Term.Load, Term.Query {
  Primitive type();

  record Literal(Constant value) implements Term {
    @Override
    public Primitive type() {
      return value.type();
    }
  }

  record Apply(Operator operator, Primitive type, List<Term> operands) implements Term {}

  /** The element at an {@code i64} index. */
  record Load(Pointer pointer, Term index) implements Term {
    @Override
    public Primitive type() {
      return pointer.element();
    }
  }

  /** An {@code i64} fact about who is running. */
  enum Query implements Term {
    /**
     * In a CPU kernel, a number below {@link #WORKERS} that no box running at the same time has.
     */
    WORKER,
    /** How many threads may share a CPU kernel. The host may ask too. */
    WORKERS,
    /** The thread's position in its block. */
    THREAD,
    /** The block's position in the grid. */
    BLOCK;

    @Override
    public Primitive type() {
      return Primitive.I64;
    }
  }
}
