package dev.jera.differentiate;

import static java.util.Objects.requireNonNull;

import dev.jera.core.Atom;
import dev.jera.core.Body;
import dev.jera.core.Builder;
import dev.jera.core.CoreProgram;
import dev.jera.core.Definition;
import dev.jera.core.Expression;
import dev.jera.core.Expression.CustomAdjoint;
import dev.jera.core.Expression.Derivative;
import dev.jera.core.Expression.Derivative.Mode;
import dev.jera.core.Lambda;
import dev.jera.core.Rewriter;
import dev.jera.core.Statement;
import dev.jera.core.Target;
import dev.jera.core.Type;
import dev.jera.core.Variable;
import dev.jera.core.Walker;
import dev.jera.diagnostic.Span;
import dev.jera.optimise.Algebra;
import dev.jera.optimise.Optimiser;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The pass: expands every derivative, and writes the derivatives of recursive functions. */
public final class Differentiation {
  /** A function that differentiates itself would ask for derivatives without end. */
  private static final int HIGHEST_ORDER = 8;

  private final Map<String, Definition> definitions;
  private final Map<String, Integer> orders = new HashMap<>();
  private final List<Definition> finished = new ArrayList<>();

  /** A GPU has no use for tiles that fit a core's cache. */
  final boolean isForCpu;

  private Differentiation(CoreProgram program, boolean isForCpu) {
    this.isForCpu = isForCpu;
    definitions = program.byName();
  }

  public static CoreProgram run(CoreProgram program, boolean isForCpu) {
    if (!mentions(program, Derivative.class) && !mentions(program, CustomAdjoint.class)) {
      return program;
    }
    // Simplification shows which indices are a map's own, and which operators are sums.
    CoreProgram inlined = program.map(new Inlining(program.byName())::definition);
    CoreProgram prepared = Optimiser.fuse(Optimiser.inline(inlined, Target.cpu(false)));
    var pass = new Differentiation(prepared, isForCpu);
    prepared.definitions().forEach(pass::finish);
    // Dead updates must go even before the interpreter, since each would cost a copy.
    return Optimiser.simplify(new CoreProgram(pass.finished, prepared.entryPoints()));
  }

  private void finish(Definition definition) {
    Definition expanded = new Expansion(new Algebra()).definition(definition);
    finished.add(new CustomAdjoints(new Builder()).definition(expanded));
  }

  /**
   * Defines a function's derivative by some of its parameters, once. It takes the parameters and
   * then the seeds. Forwards it gives the results and their tangents. In reverse it gives only the
   * adjoints, and each seed comes after its sizes.
   */
  String derive(String function, Mode mode, List<Integer> varied, Span span) {
    String name = function + "'" + mode.name().toLowerCase(Locale.ROOT) + varied;
    int order = orders.getOrDefault(function, 0) + 1;
    if (order > HIGHEST_ORDER) {
      throw new Request(this, span, false)
          .reject("a recursive function that takes its own derivative cannot be differentiated");
    }
    if (orders.putIfAbsent(name, order) == null) {
      Definition original = requireNonNull(definitions.get(function));
      Definition wrapper = wrap(name, original, mode, varied, span);
      definitions.put(name, new Inlining(definitions).definition(wrapper));
      finish(requireNonNull(definitions.get(name)));
    }
    return name;
  }

  private static Definition wrap(
      String name, Definition original, Mode mode, List<Integer> varied, Span span) {
    var out = new Builder();
    var renamer = new Rewriter(out);
    var parameters = new ArrayList<>(renamer.bind(original.parameters()));
    List<Atom> point = Lists.map(varied, parameters::get);
    List<Variable> values = renamer.bind(original.results());
    boolean forward = mode == Mode.FORWARD;
    var seeds = new ArrayList<Atom>();
    for (Atom model : forward ? point : values) {
      List<Atom> shape = model.type().shape();
      if (!forward) {
        List<Variable> sizes = Builder.variables("size", Algebra.types(shape));
        parameters.addAll(sizes);
        shape = List.copyOf(sizes);
      }
      parameters.add(new Variable("seed", new Type(model.primitive(), shape)));
      seeds.add(parameters.getLast());
    }
    List<Variable> derived = Builder.variables("d", Algebra.types(forward ? values : point));
    List<Variable> all = Lists.concat(values, derived);
    Lambda function =
        renamer.lambda(new Lambda(Lists.map(varied, original.parameters()::get), original.body()));
    var statement = new Statement(all, new Derivative(mode, function, point, seeds, span));
    List<Variable> results = forward ? all : derived;
    return new Definition(
        name,
        Definition.Kind.ORDINARY,
        parameters,
        new Rewriter(out).bind(results),
        new Body(List.of(statement), List.copyOf(results)));
  }

  private static boolean mentions(CoreProgram program, Class<? extends Expression> kind) {
    var search =
        new Walker() {
          boolean found;

          @Override
          public void expression(Expression expression) {
            found |= kind.isInstance(expression);
            super.expression(expression);
          }
        };
    program.definitions().forEach(definition -> search.body(definition.body()));
    return search.found;
  }

  /** Expands the derivatives in one definition, inner ones first. */
  private final class Expansion extends Rewriter {
    private final Algebra algebra;
    private int depth;

    Expansion(Algebra out) {
      super(out);
      algebra = out;
    }

    @Override
    public void statement(Statement old) {
      if (!(old.expression() instanceof Derivative derivative)) {
        super.statement(old);
        return;
      }
      depth++;
      Lambda function = lambda(derivative.function());
      depth--;
      var request = new Request(Differentiation.this, derivative.span(), depth == 0);
      List<Atom> arguments = atoms(derivative.arguments());
      List<Atom> seeds = atoms(derivative.seeds());
      replace(old.results(), request.apply(derivative.mode(), algebra, function, arguments, seeds));
    }
  }
}
