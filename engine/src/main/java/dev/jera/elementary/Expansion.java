package dev.jera.elementary;

import static dev.jera.scalar.Operator.COS;
import static dev.jera.scalar.Operator.NEXT_AFTER;
import static dev.jera.scalar.Operator.SIGNUM;
import static dev.jera.scalar.Operator.SIN;

import dev.jera.core.Atom;
import dev.jera.core.Builder;
import dev.jera.core.CoreProgram;
import dev.jera.core.Definition;
import dev.jera.core.Expression.Loop;
import dev.jera.core.Expression.Operation;
import dev.jera.core.Expression.Parallel;
import dev.jera.core.Lambda;
import dev.jera.core.Rewriter;
import dev.jera.core.Statement;
import dev.jera.core.Target;
import dev.jera.core.Type;
import dev.jera.core.Variable;
import dev.jera.core.Walker;
import dev.jera.core.Work;
import dev.jera.optimise.Optimiser;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The pass. A library function is inlined where it is small or stands in a loop or a kernel, so
 * that it can be vectorised. It is called where it runs once, or where so many stand together that
 * the code would be too large to compile well. A GPU thread cannot call.
 */
public final class Expansion extends Rewriter {
  /** A function of no more statements than this is always inlined. */
  private static final int SMALL = 16;

  /** The most statements that inlining may add directly to the body of one loop or kernel. */
  private static final int BUDGET = 1200;

  private final Target target;
  private final Recipes recipes;
  private final Map<String, Definition> called = new LinkedHashMap<>();

  /** The cosine or sine that shares its argument with a sine or cosine, by the first's result. */
  private final Map<Variable, Variable> partners = new HashMap<>();

  private final Set<Variable> computed = new HashSet<>();
  private boolean inlines;

  /** The floats that come from integers and literals alone, and so may have bounds. */
  private final Set<Atom> bounded = new HashSet<>();

  /** Whether something is known about an argument of a function that has been inlined. */
  private boolean maySimplify;

  private Expansion(Target target) {
    super(new Builder());
    this.target = target;
    this.recipes = new Recipes(out);
  }

  public static CoreProgram run(CoreProgram program, Target target) {
    var pass = new Expansion(target);
    List<Definition> expanded =
        Lists.map(
            program.definitions(),
            one -> pass.definition(target.fusedMultiplyAdd() ? Contraction.run(one) : one));
    var result =
        new CoreProgram(Lists.concat(pass.called.values(), expanded), program.entryPoints());
    return pass.maySimplify ? Optimiser.simplify(result) : result;
  }

  @Override
  public void statements(List<Statement> old) {
    var angles = new HashMap<Operation, Variable>();
    for (Statement statement : old) {
      if (statement.expression()
              instanceof Operation(Operator operator, Primitive type, List<Atom> angle)
          && (operator == SIN || operator == COS)
          && type != Primitive.F16) {
        Variable first = angles.remove(new Operation(operator == SIN ? COS : SIN, type, angle));
        if (first == null) {
          angles.put((Operation) statement.expression(), statement.result());
        } else {
          partners.put(first, statement.result());
          computed.add(statement.result());
        }
      }
    }
    super.statements(old);
  }

  @Override
  public void statement(Statement old) {
    switch (old.expression()) {
      case Operation operation when !isBasic(operation) -> {
        Variable result = old.result();
        Variable partner = partners.get(result);
        if (partner != null) {
          List<Variable> both = List.of(result, partner);
          replace(
              operation.operator() == SIN ? both : both.reversed(),
              use(library("sin_cos", operation.type()), atoms(operation.operands())));
        } else if (!computed.contains(result)) {
          replace(
              result, expand(operation.operator(), operation.type(), atoms(operation.operands())));
        }
      }
      case Loop _, Parallel _ -> {
        boolean outer = inlines;
        inlines = target.isGrid() || cost(old) <= BUDGET;
        super.statement(old);
        inlines = outer;
      }
      case Operation operation when operation.type().isFloat() -> {
        super.statement(old);
        if (atoms(operation.operands()).stream()
            .allMatch(operand -> operand.primitive().isInteger() || isKnown(operand))) {
          bounded.add(atom(old.result()));
        }
      }
      default -> super.statement(old);
    }
  }

  private boolean isKnown(Atom atom) {
    return atom instanceof Atom.Literal || bounded.contains(atom);
  }

  private static boolean isBasic(Operation operation) {
    Operator operator = operation.operator();
    Primitive type = operation.operands().get(operator.typedOperand()).primitive();
    return operator.isBasic(type, operation.type());
  }

  private Atom expand(Operator operator, Primitive type, List<Atom> operands) {
    Atom first = operands.getFirst();
    if (operator == NEXT_AFTER) {
      return recipes.nextAfter(first, operands.getLast());
    }
    if (operator.isBasic(first.primitive(), type)
        || (target.isGrid() && operator.isNativeOnGrid(type))) {
      return out.let("t", Type.of(type), new Operation(operator, type, operands));
    }
    if (first.primitive() == Primitive.F64 && type == Primitive.F16) {
      return out.convert(type, recipes.roundToOdd(first));
    }
    if (first.primitive() == Primitive.F16 || type == Primitive.F16) {
      Primitive wide = type == Primitive.F16 ? Primitive.F32 : type;
      return out.convert(type, expand(operator, wide, Lists.map(operands, recipes::widen)));
    }
    if (operator == SIGNUM) {
      return recipes.signum(first);
    }
    if (operator == Operator.POWER && type == Primitive.F32 && !target.isGrid()) {
      Optional<Atom> product = recipes.wholePower(first, operands.getLast());
      if (product.isPresent()) {
        return product.orElseThrow();
      }
    }
    return type.isInteger()
        ? recipes.integerPower(first, operands.getLast())
        : use(library(operator.toString(), type), operands).getFirst();
  }

  private Library library(String name, Primitive type) {
    Primitive width = type == Primitive.F64 ? type : Primitive.F32;
    return new Library(name, width, target.fusedMultiplyAdd());
  }

  private List<? extends Atom> use(Library library, List<Atom> arguments) {
    Lambda function = library.function();
    if (inlines || function.body().statements().size() <= SMALL) {
      maySimplify |= arguments.stream().anyMatch(this::isKnown);
      return out.inline(function, arguments);
    }
    Definition callee =
        called.computeIfAbsent(
            library.width() + "'" + library.name(),
            name -> {
              Lambda copy = new Rewriter(out).lambda(function);
              List<Variable> results =
                  Builder.variables("y", Lists.map(copy.body().results(), Atom::type));
              return new Definition(
                  name, Definition.Kind.NEVER_INLINE, copy.parameters(), results, copy.body());
            });
    return out.call(callee.name(), callee.parameters(), callee.results(), arguments);
  }

  /** What inlining would add to a loop or a kernel, apart from the loops and kernels inside it. */
  private int cost(Statement loop) {
    var counter =
        new Walker() {
          int total;

          @Override
          public void statement(Statement statement) {
            switch (statement.expression()) {
              case Loop _, Parallel _ -> {}
              case Operation operation -> {
                if (operation.type().isFloat() && Work.isElementary(operation.operator())) {
                  Library library = library(operation.operator().toString(), operation.type());
                  total += library.function().body().statements().size();
                }
              }
              default -> super.statement(statement);
            }
          }
        };
    counter.expression(loop.expression());
    return counter.total;
  }
}
