package dev.jera.jit.vector.widen;

import dev.jera.imp.Local;
import dev.jera.imp.Term;
import dev.jera.imp.Terms;
import dev.jera.jit.vector.analysis.Spread;
import dev.jera.jit.vector.analysis.Variation;
import dev.jera.jit.vector.machine.Shape;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Where each local is kept, and which lanes are running, at one point in the code. */
final class State {
  final LaneCode code;
  final Variation variation;
  final Registers registers;
  final Shuffles shuffles;
  final WideOperations operations;

  private final Map<Local, Wide> vectors = new HashMap<>();
  private final Map<Local, Term> strides = new HashMap<>();
  private @Nullable Wide running;

  State(LaneCode code, int vectorBytes) {
    this.code = code;
    this.variation = new Variation(code.body(), code.lane());
    this.registers = new Registers(code.lanes(), vectorBytes, code.isMostlyWide());
    this.shuffles = new Shuffles(registers);
    this.operations = new WideOperations(registers, shuffles);
  }

  /**
   * The shape of the masks that are not tied to any vector. C2 boxes a mask for floats where paths
   * meet, since its operations disagree on its type.
   */
  Shape maskShape() {
    return registers.shape(code.element()).integers().mask();
  }

  Shape shape(Primitive type) {
    return type == Primitive.BOOL ? maskShape() : registers.shape(type);
  }

  /** The value, in the shape that it must have where paths meet. */
  Wide settled(Wide value) {
    return value.shape().isMask() ? shuffles.fit(value, maskShape()) : value;
  }

  /** Nothing if all lanes are running. */
  Optional<Wide> running() {
    return Optional.ofNullable(running);
  }

  /** The running lanes in which the condition holds. */
  Wide runningAnd(Wide condition) {
    return running == null ? registers.snapshot(condition) : operations.and(running, condition);
  }

  /** Whether the condition holds in all running lanes. */
  Term holds(Wide condition) {
    return running == null
        ? registers.all(condition)
        : Terms.not(registers.any(runningAnd(operations.not(condition))));
  }

  void within(Wide mask, Runnable action) {
    Wide outer = running;
    running = mask;
    action.run();
    running = outer;
  }

  boolean hasVector(Local local) {
    return vectors.containsKey(local);
  }

  Wide vector(Local local) {
    return Objects.requireNonNull(vectors.get(local), local.name());
  }

  /** Gives a varying local registers that later assignments will all go to. */
  void declare(Local local) {
    variation.extents().declareMutable(local);
    set(local, registers.splat(shape(local.type()), 0));
  }

  /** Gives a varying local a value in all lanes. */
  void set(Local local, Wide value) {
    if (!variation.extents().isMutable(local)) {
      vectors.put(local, registers.snapshot(value));
      return;
    }
    Wide fitted = settled(value);
    if (hasVector(local)) {
      registers.move(vector(local), fitted);
    } else {
      vectors.put(local, registers.home(fitted));
      registers.untilBlockEnds(() -> vectors.remove(local));
    }
  }

  void setStride(Local local, Term stride) {
    strides.put(local, stride);
  }

  /** The difference between one lane of a linear term and the next. */
  Term stride(Term term) {
    Spread spread = variation.of(term);
    if (spread.kind() == Spread.Kind.STEPPED) {
      return Terms.literal(term.type(), spread.step());
    }
    if (term instanceof Term.Apply apply) {
      Operator operator = apply.operator();
      List<Term> operands = apply.operands();
      Term a = operands.getFirst();
      Term b = operands.getLast();
      return switch (operator) {
        case MULTIPLY ->
            variation.of(a).isUniform()
                ? Terms.multiply(a, stride(b))
                : Terms.multiply(stride(a), b);
        case SHIFT_LEFT -> Terms.apply(operator, stride(a), b);
        default ->
            new Term.Apply(operator, apply.type(), operands.stream().map(this::stride).toList());
      };
    }
    return Objects.requireNonNull(strides.get((Local) term));
  }
}
