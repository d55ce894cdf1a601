package dev.jera.optimise.simplify;

import dev.jera.core.Atom;
import dev.jera.core.Body;
import dev.jera.core.Combiner;
import dev.jera.core.Definition;
import dev.jera.core.Expression;
import dev.jera.core.Expression.Accumulate;
import dev.jera.core.Expression.ArrayOf;
import dev.jera.core.Expression.Blank;
import dev.jera.core.Expression.Call;
import dev.jera.core.Expression.Check;
import dev.jera.core.Expression.Concatenate;
import dev.jera.core.Expression.Contribute;
import dev.jera.core.Expression.Copy;
import dev.jera.core.Expression.CustomAdjoint;
import dev.jera.core.Expression.Derivative;
import dev.jera.core.Expression.If;
import dev.jera.core.Expression.Index;
import dev.jera.core.Expression.Loop;
import dev.jera.core.Expression.Opaque;
import dev.jera.core.Expression.Operation;
import dev.jera.core.Expression.Parallel;
import dev.jera.core.Expression.Prefix;
import dev.jera.core.Expression.Reshape;
import dev.jera.core.Expression.Transpose;
import dev.jera.core.Expression.Update;
import dev.jera.core.Statement;
import dev.jera.core.Variable;
import dev.jera.optimise.analysis.Combiners;
import dev.jera.optimise.analysis.Effects;
import dev.jera.optimise.analysis.Overwrites;
import dev.jera.optimise.analysis.Statements;
import dev.jera.optimise.analysis.TrackingRewriter;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.List;

/** Rewrites one definition, sending each statement to the rules for its kind. */
public final class Simplifier extends TrackingRewriter {
  /** The most statements in a loop that is compared with earlier ones. */
  private static final int COMPARED = 32;

  final Scopes scopes;
  final Facts facts;
  final Scalars scalars;
  final ArrayRules arrays;
  final IndexRules indexing;
  private final Effects effects;
  private final boolean checksEarly;
  private final Fingerprints fingerprints = new Fingerprints();
  private final BranchRules branches = new BranchRules(this);
  private final LoopRules loops = new LoopRules(this);
  private final ParallelRules parallels = new ParallelRules(this);

  private Simplifier(Scopes scopes, Overwrites overwrites, Effects effects, boolean checksEarly) {
    super(scopes, overwrites);
    this.scopes = scopes;
    this.facts = new Facts(scopes);
    this.scalars = new Scalars(scopes, facts);
    this.effects = effects;
    this.checksEarly = checksEarly;
    this.arrays = new ArrayRules(this);
    this.indexing = new IndexRules(this);
  }

  /**
   * Simplifies a definition.
   *
   * @param checksEarly whether checks and divisions leave the loops that they do not depend on.
   *     This is for the last round, since no later one learns from them.
   */
  public static Definition run(Definition old, Effects effects, boolean checksEarly) {
    var simplifier = new Simplifier(new Scopes(), new Overwrites(old), effects, checksEarly);
    List<Variable> parameters = simplifier.bind(old.parameters());
    List<Variable> results = simplifier.bind(old.results());
    Body body = simplifier.body(old.body(), false, () -> simplifier.facts.assumeSizes(parameters));
    return new Definition(old.name(), old.kind(), parameters, results, body);
  }

  @Override
  public Atom atom(Atom old) {
    return facts.canonical(super.atom(old));
  }

  /** What replaces an atom, without the equalities that hold only in the current scope. */
  Atom plain(Atom old) {
    return super.atom(old);
  }

  @Override
  public Variable bind(Variable old) {
    Variable fresh = super.bind(old);
    scopes.declare(fresh);
    return fresh;
  }

  /** Rewrites a body in a scope of its own, which starts with the given assumptions. */
  Body body(Body old, boolean repeats, Runnable assumptions) {
    var results = new ArrayList<Atom>();
    List<Statement> statements =
        scopes.scope(
            repeats,
            () -> {
              assumptions.run();
              statements(old.statements());
              for (Atom result : old.results()) {
                results.add(result.primitive() == Primitive.BOOL ? atom(result) : plain(result));
              }
            });
    return new Body(statements, results);
  }

  @Override
  public void statement(Statement old) {
    switch (old.expression()) {
      case Operation(Operator operator, Primitive type, List<Atom> operands) -> {
        Atom value =
            scalars.apply(old.result().name(), new Operation(operator, type, atoms(operands)));
        replace(old.result(), checksEarly ? scopes.divideEarly(value) : value);
      }
      case Check check -> check(check);
      case Index index ->
          become(
              old.result(),
              indexing.index(variable(index.array()), subscripts(index.subscripts())));
      case Update _, Transpose _, Reshape _, Concatenate _, ArrayOf _, Copy _ ->
          become(old.result(), arrays.apply(old.result(), expression(old.expression())));
      case If branch -> branches.apply(old.results(), branch);
      case Loop loop -> loops.apply(old.results(), loop);
      case Parallel parallel -> parallels.apply(old.results(), parallel);
      case Prefix prefix -> parallels.prefix(old.results(), prefix);
      case Call call -> call(old.results(), new Call(call.function(), atoms(call.arguments())));
      case Derivative _, CustomAdjoint _ ->
          keep(old.results(), scopes.differentiated(() -> expression(old.expression())));
      case Blank _, Opaque _, Accumulate _, Contribute _ ->
          keep(old.results(), expression(old.expression()));
    }
  }

  /** Writes a simplified expression as it is, in the place of the old results. */
  void keep(List<Variable> old, Expression expression) {
    List<Variable> results = bind(old);
    scopes.emit(new Statement(results, expression));
    facts.assumeSizes(results);
  }

  /** The same for a loop or a parallel construct, which an equal one in scope may replace. */
  void keepOnce(List<Variable> old, Expression expression, List<Statement> inside) {
    if (inside.size() > COMPARED
        || !overwrites.areStable(old)
        || inside.stream().anyMatch(Simplifier::defiesComparison)) {
      keep(old, expression);
      return;
    }
    Expression key = fingerprints.of(expression);
    List<Variable> known = scopes.find(key);
    if (known == null) {
      keep(old, expression);
      scopes.offer(key, Lists.map(old, result -> (Variable) plain(result)));
    } else {
      become(old, List.copyOf(known));
    }
  }

  /** Effects must happen twice, and comparing nests at every level would take too long. */
  private static boolean defiesComparison(Statement statement) {
    return switch (statement.expression()) {
      case Contribute _, Opaque _, Accumulate _, Loop _, Parallel _ -> true;
      case If(_, Body then, Body otherwise) ->
          Lists.concat(then.statements(), otherwise.statements()).stream()
              .anyMatch(Simplifier::defiesComparison);
      default -> false;
    };
  }

  void become(Variable old, Atom value) {
    replace(old, value);
    overwrites.inherit(old, value);
  }

  void become(List<Variable> old, List<Atom> values) {
    Lists.pairwise(old, values, (Variable variable, Atom value) -> become(variable, value));
  }

  private void check(Check old) {
    Atom condition = atom(old.condition());
    if (!Statements.is(condition, 1)) {
      if (checksEarly) {
        scopes.checkEarly(new Check(condition, old.fault(), atoms(old.values())));
      } else {
        scopes.check(condition, old.fault(), atoms(old.values()));
      }
      facts.assume(condition, true, true);
    }
  }

  private void call(List<Variable> old, Call call) {
    boolean constant = effects.isConstant(call);
    List<Variable> known = scopes.find(call);
    if (known != null && (constant || overwrites.areStable(old))) {
      become(old, List.copyOf(known));
    } else if (constant || overwrites.areStable(Lists.concat(old, call.arguments()))) {
      known = bind(old);
      scopes.offer(new Statement(known, call), constant, call.arguments());
      facts.assumeSizes(known);
    } else {
      keep(old, call);
    }
  }

  @Override
  public Combiner combiner(Combiner old) {
    Combiner simple = super.combiner(old);
    return !simple.commutative() && Combiners.isSymmetric(simple)
        ? new Combiner(simple.operator(), simple.neutral(), true)
        : simple;
  }
}
