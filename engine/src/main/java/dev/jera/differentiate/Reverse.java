package dev.jera.differentiate;

import static dev.jera.scalar.Operator.ADD;
import static dev.jera.scalar.Operator.SELECT;
import static java.util.Objects.requireNonNull;

import dev.jera.core.Atom;
import dev.jera.core.Bins;
import dev.jera.core.Body;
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
import dev.jera.core.Expression.Derivative.Mode;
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
import dev.jera.core.FreeVariables;
import dev.jera.core.Lambda;
import dev.jera.core.Printer;
import dev.jera.core.Statement;
import dev.jera.core.Subscript;
import dev.jera.core.Variable;
import dev.jera.optimise.Algebra;
import dev.jera.optimise.Replay;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Reverse mode: writes the statements of a scope, then what each adds to the adjoints, last first.
 */
final class Reverse {

  final Request request;
  final Notebook out = new Notebook();
  final Activity activity;

  /** For each accumulator that is being reversed, the adjoints of what is written at a place. */
  private final Map<Variable, Optional<Function<Contribute, List<Atom>>>> accumulators =
      new HashMap<>();

  private Reverse(Request request, Activity activity) {
    this.request = request;
    this.activity = activity;
  }

  /** Writes the function's application, and gives its results and then the arguments' adjoints. */
  static List<Atom> differentiate(
      Request request, Algebra out, Lambda original, List<Atom> arguments, List<Atom> seeds) {
    Lambda function = Separation.run(original);
    Body body = function.body();
    var reverse = new Reverse(request, new Activity(function.parameters(), body));
    var ledger = new Ledger(reverse.out, reverse.activity);
    Body both =
        reverse.out.body(
            () -> {
              reverse.sweep(ledger, body.statements(), () -> ledger.add(body.results(), seeds));
              return Lists.concat(body.results(), ledger.adjoints(function.parameters()));
            });
    return out.inline(new Lambda(function.parameters(), both), arguments);
  }

  /** Goes forwards, lets the action seed the adjoints, and goes back. */
  void sweep(Ledger ledger, List<Statement> statements, Runnable seed) {
    List<Runnable> steps = Lists.map(statements, statement -> forward(ledger, statement));
    seed.run();
    steps.reversed().forEach(Runnable::run);
  }

  /** Sweeps a fresh copy of a body, and seeds those of its results that have an adjoint. */
  void sweep(Ledger ledger, Body body, Ledger outer, List<Variable> results) {
    Body copy = activity.renamer(out).body(body);
    sweep(
        ledger,
        copy.statements(),
        () ->
            Lists.pairwise(
                copy.results(),
                results,
                (value, result) -> {
                  if (outer.has(result)) {
                    ledger.add(value, outer.adjoint(result));
                  }
                }));
  }

  /** Writes the statement, and gives its step on the way back. */
  private Runnable forward(Ledger ledger, Statement statement) {
    Set<Variable> outer = accumulators.isEmpty() ? Set.of() : FreeVariables.of(statement);
    List<Variable> handles = Lists.filter(outer, accumulators::containsKey);
    boolean contributes = activity.hasAny(handles);
    Expression expression = statement.expression();
    Statement replayed =
        handles.isEmpty()
            ? statement
            : new Statement(statement.results(), new Replay(out).expression(expression));
    if (!contributes && !activity.hasAny(statement.results())) {
      emit(replayed);
      return () -> {};
    }
    Runnable back;
    if (expression instanceof Loop loop && loop.form() instanceof Loop.For) {
      back = new LoopReversal(this, ledger, statement).forward(replayed);
    } else if (expression instanceof CustomAdjoint custom) {
      back = custom(ledger, custom, statement.results());
    } else {
      emit(replayed);
      back = () -> backward(ledger, statement);
    }
    return () -> {
      if (contributes || ledger.hasAny(statement.results())) {
        back.run();
      }
    };
  }

  private void emit(Statement statement) {
    switch (statement.expression()) {
      case Contribute _ -> {}
      case Index _, Transpose _ -> {
        out.emit(statement);
        if (statement.result().isArray()) {
          out.noteView(statement);
        }
      }
      default -> out.emit(statement);
    }
  }

  private void backward(Ledger ledger, Statement statement) {
    List<Variable> results = statement.results();
    Supplier<Variable> array = () -> (Variable) ledger.adjoint(statement.result());
    switch (statement.expression()) {
      case Operation operation -> operation(ledger, operation, statement.result());
      case Index index -> {
        Place element = Place.of(index.array(), index.subscripts());
        ledger.add(new Share(element, ledger.adjoint(statement.result()), List.of()));
      }
      case Update(Variable before, List<Subscript> subscripts, Atom value) -> {
        Variable part = out.slice(array.get(), subscripts);
        ledger.add(value, out.detach(part));
        ledger.add(before, out.update(array.get(), subscripts, out.zero(part.type())));
      }
      case Reshape reshape ->
          ledger.add(reshape.array(), out.reshape(array.get(), reshape.array().shape()));
      case Concatenate concatenate -> {
        Atom start = Atom.of(0);
        for (Variable part : concatenate.parts()) {
          var rows = new Subscript.Range(start, part.shape().getFirst(), Atom.of(1));
          ledger.add(part, out.slice(array.get(), List.of(rows)));
          start = out.apply(ADD, start, rows.count());
        }
      }
      case ArrayOf literal -> {
        for (int k : activity.positions(literal.rows())) {
          ledger.add(literal.rows().get(k), out.at(array.get(), Atom.of(k)));
        }
      }
      case Copy copy -> ledger.add(copy.array(), array.get());
      case Opaque opaque -> ledger.add(opaque.value(), ledger.adjoint(statement.result()));
      case If branch -> branch(ledger, statement, branch);
      case Call call -> call(ledger, call, results);
      case Parallel parallel -> new ParallelReversal(this, ledger).backward(parallel, results);
      case Accumulate accumulate -> accumulate(ledger, accumulate, results);
      case Contribute contribute ->
          requireNonNull(accumulators.get(contribute.handle()))
              .ifPresent(read -> ledger.add(contribute.values(), read.apply(contribute)));
      case Check _, Blank _, Transpose _, Loop _, Prefix _, Derivative _, CustomAdjoint _ ->
          throw new IllegalStateException("no adjoint can reach " + Printer.print(statement));
    }
  }

  private void operation(Ledger ledger, Operation operation, Variable result) {
    var partials = new Partials(out, operation, result);
    for (int k : activity.positions(operation.operands())) {
      Atom operand = operation.operands().get(k);
      if (Partials.exists(operation, k)) {
        ledger.add(operand, partials.scale(k, ledger.adjoint(result), operand.primitive()));
      }
    }
  }

  /** One side of a branch, swept. */
  private record Arm(Ledger ledger, List<Statement> statements, Map<Place, Share> shares) {}

  private void branch(Ledger ledger, Statement statement, If branch) {
    var lent = new LinkedHashMap<Variable, Atom>();
    ledger.lendable(statement).forEach(array -> lent.put(array, ledger.adjoint(array)));
    var arms = new ArrayList<Arm>();
    var guards = new LinkedHashMap<Place, List<Atom>>();
    for (Body body : List.of(branch.then(), branch.otherwise())) {
      Ledger inner = ledger.inner(lent);
      var shares = new LinkedHashMap<Place, Share>();
      List<Statement> statements =
          out.deeper(
              () -> {
                sweep(inner, body, ledger, statement.results());
                inner.leaveBranch().forEach(share -> shares.put(share.place(), share));
              });
      shares.forEach((place, share) -> guards.merge(place, share.guards(), Lists::concat));
      arms.add(new Arm(inner, statements, shares));
    }
    List<Place> places = List.copyOf(guards.keySet());
    List<Variable> changed =
        Lists.filter(
            lent.keySet(), one -> arms.stream().anyMatch(arm -> arm.ledger().hasChanged(one)));
    List<Body> bodies = Lists.map(arms, arm -> finish(arm, changed, places));
    List<Variable> results =
        out.let(
            "adjoint",
            Lists.concat(Algebra.types(changed), Lists.map(places, Place::type)),
            new If(branch.condition(), bodies.getFirst(), bodies.getLast()));
    Lists.<Variable, Atom>pairwise(changed, results.subList(0, changed.size()), ledger::set);
    Lists.pairwise(
        places,
        Lists.drop(results, changed.size()),
        (place, value) -> {
          List<Atom> all =
              Lists.concat(requireNonNull(guards.get(place)), List.of(branch.condition()));
          ledger.add(new Share(place, value, all));
        });
  }

  private Body finish(Arm arm, List<Variable> changed, List<Place> places) {
    Body end =
        out.body(
            () -> {
              var results = new ArrayList<>(arm.ledger().adjoints(changed));
              for (Place place : places) {
                Share share = arm.shares().get(place);
                results.add(share == null ? out.zero(place.type()) : share.value());
              }
              return results;
            });
    return new Body(Lists.concat(arm.statements(), end.statements()), end.results());
  }

  private void call(Ledger ledger, Call call, List<Variable> results) {
    List<Integer> varied = activity.positions(call.arguments());
    List<Atom> point = Lists.map(varied, call.arguments()::get);
    List<Atom> seeds =
        Lists.flatMap(results, one -> Lists.concat(one.shape(), List.of(ledger.adjoint(one))));
    String derived = request.derive(call.function(), Mode.REVERSE, varied);
    var reversed = new Call(derived, Lists.concat(call.arguments(), seeds));
    ledger.add(point, out.let("adjoint", Algebra.types(point), reversed));
  }

  private Runnable custom(Ledger ledger, CustomAdjoint custom, List<Variable> results) {
    List<Atom> all = out.inline(custom.forward(), custom.arguments());
    // Adjoints are kept by variable, so each result needs one of its own.
    Lists.pairwise(
        results,
        Lists.drop(all, custom.tapeSize()),
        (result, value) -> out.emit(new Statement(result, identity(value))));
    return () -> {
      List<Atom> given = Lists.concat(all.subList(0, custom.tapeSize()), ledger.adjoints(results));
      ledger.add(custom.arguments(), out.inline(custom.backward(), given));
    };
  }

  private static Expression identity(Atom value) {
    return value instanceof Variable array && array.isArray()
        ? new Transpose(array, Lists.tabulate(array.type().rank(), d -> d))
        : new Operation(SELECT, value.primitive(), List.of(Atom.of(true), value, value));
  }

  private void accumulate(Ledger ledger, Accumulate accumulate, List<Variable> results) {
    Bins bins = accumulate.bins();
    List<Variable> filled = results.subList(0, bins.arrays().size());
    Optional<Function<Contribute, List<Atom>>> read = Optional.empty();
    if (ledger.hasAny(filled)) {
      List<Atom> adjoints = ledger.adjoints(filled);
      if (bins.combiner().isEmpty()) {
        read = Optional.of(new Overwriting(out, ledger).accumulated(accumulate, filled, adjoints));
      } else if (Algebra.adds(bins.combiner().get())) {
        read = Optional.of(write -> out.gather(adjoints, write.indices()));
        ledger.add(bins.arrays(), adjoints);
      } else {
        throw request.reject(
            "reverse mode cannot differentiate an accumulator whose operator is not addition");
      }
    }
    accumulators.put(accumulate.handle(), read);
    sweep(ledger, accumulate.body(), ledger, Lists.drop(results, filled.size()));
    accumulators.remove(accumulate.handle());
  }
}
