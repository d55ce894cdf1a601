package dev.jera.jit.vector.analysis;

import dev.jera.imp.Local;
import dev.jera.imp.Slot;
import dev.jera.imp.Term;
import dev.jera.scalar.Arithmetic;
import dev.jera.scalar.Constant;
import dev.jera.util.Lists;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The values that some locals had in one launch. They may steer a plan, but prove nothing. */
public final class Sample {
  private final Map<Slot, Constant> known = new HashMap<>();

  public void assign(Local local, Term value) {
    set(local, value(value));
  }

  public boolean confirms(Term condition) {
    return value(condition).equals(Optional.of(Constant.TRUE));
  }

  public boolean refutes(Term condition) {
    return value(condition).equals(Optional.of(Constant.FALSE));
  }

  void set(Slot slot, Optional<Constant> value) {
    known.compute(slot, (_, _) -> value.orElse(null));
  }

  Optional<Constant> value(Term term) {
    return switch (term) {
      case Local local -> Optional.ofNullable(known.get(local));
      case Term.Literal literal -> Optional.of(literal.value());
      case Term.Load _, Term.Query _ -> Optional.empty();
      case Term.Apply apply -> {
        List<Constant> operands =
            Lists.flatMap(apply.operands(), operand -> value(operand).stream().toList());
        yield operands.size() < apply.operands().size()
                || (apply.operator().isPartial(apply.type()) && operands.getLast().bits() == 0)
            ? Optional.empty()
            : Optional.of(Arithmetic.apply(apply.operator(), apply.type(), operands));
      }
    };
  }
}
