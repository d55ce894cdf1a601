package dev.jera.elementary;

import static dev.jera.scalar.Operator.ADD;
import static dev.jera.scalar.Operator.FMA;
import static dev.jera.scalar.Operator.MULTIPLY;
import static dev.jera.scalar.Operator.NEGATE;
import static dev.jera.scalar.Operator.SUBTRACT;
import static java.util.Objects.requireNonNull;

import dev.jera.core.Atom;
import dev.jera.core.Builder;
import dev.jera.core.Definition;
import dev.jera.core.Expression.Operation;
import dev.jera.core.Rewriter;
import dev.jera.core.Statement;
import dev.jera.core.Variable;
import dev.jera.core.Walker;
import dev.jera.scalar.Arithmetic;
import dev.jera.scalar.Constant;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Fuses a product into the sum or difference that is its only use, if they stand in one scope. A
 * product with other uses keeps its rounding, so that {@code p - p} is still zero.
 */
final class Contraction extends Rewriter {
  private final Map<Atom, Integer> uses = new HashMap<>();

  /** The products that are left to their sums, by result. */
  private final Map<Atom, Operation> absorbed = new HashMap<>();

  private Contraction() {
    super(new Builder());
  }

  static Definition run(Definition definition) {
    var pass = new Contraction();
    new Walker() {
      @Override
      protected void use(Variable variable) {
        pass.uses.merge(variable, 1, Integer::sum);
      }
    }.body(definition.body());
    return pass.definition(definition);
  }

  @Override
  public void statements(List<Statement> old) {
    var products = new HashMap<Atom, Operation>();
    for (Statement statement : old) {
      if (statement.expression() instanceof Operation operation
          && (operation.type() == Primitive.F32 || operation.type() == Primitive.F64)) {
        if (operation.operator() == MULTIPLY && uses.getOrDefault(statement.result(), 0) == 1) {
          products.put(statement.result(), operation);
        } else if (operation.operator() == ADD || operation.operator() == SUBTRACT) {
          // Fusing one side of a difference of products would make a * b - b * a nonzero.
          List<Atom> candidates = Lists.filter(operation.operands(), products::containsKey);
          if (candidates.size() == 1 || (candidates.size() == 2 && operation.operator() == ADD)) {
            absorbed.put(candidates.getLast(), requireNonNull(products.get(candidates.getLast())));
          }
        }
      }
    }
    super.statements(old);
  }

  @Override
  public void statement(Statement old) {
    if (!(old.expression() instanceof Operation sum)) {
      super.statement(old);
    } else if (sum.operands().stream().anyMatch(absorbed::containsKey)) {
      replace(old.result(), fuse(sum));
    } else if (!absorbed.containsKey(old.result())) {
      super.statement(old);
    }
  }

  private Atom fuse(Operation sum) {
    int position = absorbed.containsKey(sum.operands().getFirst()) ? 0 : 1;
    List<Atom> factors =
        atoms(requireNonNull(absorbed.get(sum.operands().get(position))).operands());
    Atom other = atom(sum.operands().get(1 - position));
    Atom a = factors.getFirst();
    Atom b = factors.getLast();
    if (sum.operator() == ADD) {
      return out.apply(FMA, a, b, other);
    }
    if (position == 0) {
      return out.apply(FMA, a, b, negate(other));
    }
    return b instanceof Atom.Literal
        ? out.apply(FMA, a, negate(b), other)
        : out.apply(FMA, negate(a), b, other);
  }

  private Atom negate(Atom value) {
    return value instanceof Atom.Literal(Constant constant)
        ? Atom.of(Arithmetic.apply(NEGATE, constant.type(), List.of(constant)))
        : out.apply(NEGATE, value);
  }
}
