package dev.jera.elaborate;

import static java.util.Objects.requireNonNull;

import dev.jera.core.Atom;
import dev.jera.core.Bins;
import dev.jera.core.Body;
import dev.jera.core.Builder;
import dev.jera.core.Combiner;
import dev.jera.core.CoreProgram;
import dev.jera.core.Definition;
import dev.jera.core.Expression;
import dev.jera.core.Lambda;
import dev.jera.core.Rewriter;
import dev.jera.core.Sink;
import dev.jera.core.Statement;
import dev.jera.core.Subscript;
import dev.jera.core.Type;
import dev.jera.core.Variable;
import dev.jera.diagnostic.Fault;
import dev.jera.diagnostic.Span;
import dev.jera.scalar.Operator;
import dev.jera.util.Lists;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Checks at run time each size that the core IR takes on trust.
 *
 * <p>Note [Fickle sizes]. The type checker takes two sizes to be equal if they are spelt alike, and
 * each is computed where it is needed. But a reduction may give one value on the host and another
 * within a thread, if its operator rounds or is not associative. So a program with a size that is
 * more than integer arithmetic is not believed: {@link Sizes} checks the arguments of functions,
 * and this pass every other place where arrays must agree.
 */
final class Claims extends Rewriter {
  static final String MESSAGE =
      "a size came out as {} in one place and {} in another; compute it once, with `let`";

  private final Map<String, Definition> definitions;
  private final Map<Variable, Bins> accumulators = new HashMap<>();
  private Span site;

  private Claims(CoreProgram program, Span site) {
    super(new Builder());
    this.definitions = program.byName();
    this.site = site;
  }

  /** A failure is reported at the latest parallel construct, or else at the given place. */
  static CoreProgram run(CoreProgram program, Span site) {
    return program.map(definition -> new Claims(program, site).definition(definition));
  }

  @Override
  public Definition definition(Definition old) {
    Definition copy = super.definition(old);
    return copy.withBody(giving(copy.results(), copy.body()));
  }

  @Override
  public void statement(Statement old) {
    Expression expression = expression(old.expression());
    List<Variable> results = bind(old.results());
    out.emit(new Statement(results, checked(expression, results)));
  }

  @Override
  public Expression.Parallel parallel(Expression.Parallel old) {
    site = old.origin().span().equals(Span.NONE) ? site : old.origin().span();
    return super.parallel(old);
  }

  @Override
  public Expression expression(Expression old) {
    if (old instanceof Expression.Accumulate(Variable handle, Bins bins, Body body)) {
      Bins copy = bins(bins);
      Variable fresh = bind(handle);
      accumulators.put(fresh, copy);
      return new Expression.Accumulate(fresh, copy, body(body));
    }
    return super.expression(old);
  }

  @Override
  public Sink sink(Sink old) {
    Sink sink = super.sink(old);
    switch (sink) {
      case Sink.Collect collect -> agree(collect.row(), collect.value());
      case Sink.Reduce reduce -> agree(types(reduce.combiner().neutral()), reduce.values());
      case Sink.Scatter scatter -> agree(rows(scatter.bins()), scatter.values());
    }
    return sink;
  }

  @Override
  public Combiner combiner(Combiner old) {
    Combiner copy = super.combiner(old);
    Body body = giving(copy.left(), copy.operator().body());
    return new Combiner(
        new Lambda(copy.operator().parameters(), body), copy.neutral(), copy.commutative());
  }

  @Override
  public Bins bins(Bins old) {
    Bins bins = super.bins(old);
    bins.combiner().ifPresent(combiner -> agree(rows(bins), combiner.neutral()));
    return bins;
  }

  /** Writes the checks that come before the expression, and gives it with those inside it. */
  private Expression checked(Expression expression, List<Variable> results) {
    switch (expression) {
      case Expression.If(Atom condition, Body then, Body otherwise) -> {
        return new Expression.If(condition, giving(results, then), giving(results, otherwise));
      }
      case Expression.Loop(var parameters, var initial, var form, Body body) -> {
        pass(parameters, initial);
        return new Expression.Loop(parameters, initial, form, giving(parameters, body));
      }
      case Expression.Call call ->
          pass(requireNonNull(definitions.get(call.function())).parameters(), call.arguments());
      case Expression.Update update ->
          agree(Subscript.select(update.array().type(), update.subscripts()), update.value());
      case Expression.ArrayOf literal -> literal.rows().forEach(row -> agree(literal.row(), row));
      case Expression.Concatenate joined -> {
        Type row = results.getFirst().type().row(1);
        joined.parts().forEach(part -> agree(row.arrayOf(part.shape().subList(0, 1)), part));
      }
      case Expression.Prefix prefix -> agree(types(prefix.combiner().neutral()), prefix.values());
      case Expression.Contribute contribution ->
          agree(
              rows(requireNonNull(accumulators.get(contribution.handle()))), contribution.values());
      case Expression.Derivative derivative ->
          agree(
              types(
                  derivative.mode() == Expression.Derivative.Mode.FORWARD
                      ? derivative.arguments()
                      : results.subList(0, derivative.seeds().size())),
              derivative.seeds());
      default -> {}
    }
    return expression;
  }

  private Body giving(List<Variable> targets, Body body) {
    List<Statement> checks = out.scope(() -> pass(targets, body.results()));
    return new Body(Lists.concat(body.statements(), checks), body.results());
  }

  /** The targets' types may mention the targets themselves. */
  private void pass(List<Variable> targets, List<Atom> values) {
    Map<Atom, Atom> given = new HashMap<>();
    Lists.<Variable, Atom>pairwise(targets, values, given::put);
    agree(
        Lists.map(
            targets, target -> target.type().mapSizes(size -> given.getOrDefault(size, size))),
        values);
  }

  private void agree(List<Type> types, List<Atom> values) {
    Lists.<Type, Atom>pairwise(types, values, this::agree);
  }

  private void agree(Type type, Atom value) {
    Lists.<Atom, Atom>pairwise(
        type.shape(),
        value.type().shape(),
        (claimed, actual) -> {
          if (!claimed.equals(actual)) {
            out.check(
                out.apply(Operator.EQUAL, claimed, actual),
                new Fault(Fault.Kind.SIZE, site, MESSAGE),
                List.of(claimed, actual));
          }
        });
  }

  private static List<Type> types(List<? extends Atom> values) {
    return Lists.map(values, Atom::type);
  }

  private static List<Type> rows(Bins bins) {
    return Lists.map(bins.arrays(), array -> array.type().row(bins.rank()));
  }
}
