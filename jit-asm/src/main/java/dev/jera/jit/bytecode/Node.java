package dev.jera.jit.bytecode;

import java.util.List;
import java.util.function.Consumer;
import org.objectweb.asm.MethodVisitor;

/** The shapes that an expression other than a variable can have. */
sealed interface Node extends Expression {
  /** Pushes the operands, then runs code that does not jump. */
  record Operation(Class<?> type, List<Expression> operands, Consumer<MethodVisitor> instruction)
      implements Node {}

  record Choice(Expression condition, Expression then, Expression otherwise) implements Node {
    public Choice {
      Instructions.requireAlike(then, otherwise);
    }

    @Override
    public Class<?> type() {
      return then.type();
    }
  }

  /** An object, once its class has been compared with the one that it is known to have. */
  record Exact(Expression value, Expression kind) implements Node {
    @Override
    public Class<?> type() {
      return value.type();
    }
  }

  /** A condition that is best computed by jumping. */
  sealed interface Test extends Node {
    @Override
    default Class<?> type() {
      return boolean.class;
    }
  }

  /** Holds if the jump would be taken on the sign of {@code left - right}. */
  record Comparison(int jump, Expression left, Expression right) implements Test {
    public Comparison {
      Instructions.requireAlike(left, right);
    }
  }

  record Negation(Expression operand) implements Test {}

  /** Gives the deciding value as soon as one side has it. */
  record Junction(boolean deciding, Expression left, Expression right) implements Test {}
}
