package dev.jera.differentiate;

import static dev.jera.scalar.Operator.MAX;
import static dev.jera.scalar.Operator.SUBTRACT;

import dev.jera.core.Atom;
import dev.jera.core.Axis;
import dev.jera.core.Body;
import dev.jera.core.Expression.Loop;
import dev.jera.core.Expression.Operation;
import dev.jera.core.Rewriter;
import dev.jera.core.Statement;
import dev.jera.core.Subscript;
import dev.jera.core.Type;
import dev.jera.core.Variable;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;

/**
 * The way back through a counted loop: a loop over its turns, last first, that restores the
 * parameters and sweeps the body. It carries the parameters' adjoints, the sizes and arrays that
 * restoring needs, the adjoints that it borrows, and the shares that leave it.
 */
final class LoopReversal {
  private final Reverse reverse;
  private final Notebook out;
  private final Activity activity;
  private final Ledger ledger;
  private final Statement statement;
  private final Loop loop;

  private final List<Variable> parameters = new ArrayList<>();
  private final List<Atom> initial = new ArrayList<>();
  private final List<Atom> next = new ArrayList<>();

  /** What to do with each of the backward loop's results. */
  private final List<Consumer<Variable>> uses = new ArrayList<>();

  /** Results go to the ledger only when it has the borrowed adjoints back. */
  private final List<Runnable> settlements = new ArrayList<>();

  LoopReversal(Reverse reverse, Ledger ledger, Statement statement) {
    this.reverse = reverse;
    this.out = reverse.out;
    this.activity = reverse.activity;
    this.ledger = ledger;
    this.statement = statement;
    this.loop = (Loop) statement.expression();
  }

  /** Writes the given form of the loop with checkpoints, and gives the way back. */
  Runnable forward(Statement replayed) {
    Atom bound = ((Loop.For) loop.form()).bound();
    Atom turns = out.apply(MAX, out.convert(Primitive.I64, bound), Atom.of(0));
    var checkpoints = new Checkpoints(out, replayed, turns);
    return () -> backward(checkpoints, turns);
  }

  private void backward(Checkpoints checkpoints, Atom turns) {
    List<Variable> results = statement.results();
    List<Integer> sized = Lists.map(Checkpoints.sizes(loop), loop.parameters()::indexOf);
    List<Integer> undone = checkpoints.undonePositions();
    List<Integer> varied = activity.positions(loop.parameters());
    var renamer = new Rewriter(out);
    List<Variable> sizes = renamer.bind(Lists.map(sized, loop.parameters()::get));
    IntFunction<Variable> like =
        k -> new Variable("back", renamer.type(loop.parameters().get(k).type()));
    List<Variable> states = Lists.map(undone, like::apply);
    List<Variable> adjoints = Lists.map(varied, like::apply);
    var lent = new LinkedHashMap<Variable, Atom>();
    ledger
        .lendable(statement)
        .forEach(array -> lent.put(array, new Variable("lent", array.type())));

    Ledger inner = ledger.inner(lent);
    var count = new Variable("count", Primitive.I64);
    var turn = new Variable("turn", Primitive.I64);
    var axis = new Axis(turn, turns);
    var restored = new ArrayList<Variable>();
    var earlier = new ArrayList<Atom>();
    var exports = new ArrayList<Ledger.Export>();
    List<Statement> swept =
        out.deeper(
            () -> {
              Atom last = out.apply(SUBTRACT, turns, Atom.of(1));
              out.emit(
                  new Statement(
                      turn, new Operation(SUBTRACT, Primitive.I64, List.of(last, count))));
              restored.addAll(checkpoints.restore(turn, states));
              Body body = bodyAt(turn, restored);
              reverse.sweep(
                  inner,
                  body.statements(),
                  () -> inner.add(Lists.map(varied, body.results()::get), adjoints));
              earlier.addAll(inner.adjoints(Lists.map(varied, restored::get)));
              exports.addAll(inner.leave(axis));
            });

    Lists.pairwise(
        Lists.concat(sizes, states),
        Lists.concat(sized, undone),
        (parameter, k) -> carry(parameter, results.get(k), restored.get(k), _ -> {}));
    for (int k = 0; k < varied.size(); k++) {
      Atom start = loop.initial().get(varied.get(k));
      Atom seed = ledger.adjoint(results.get(varied.get(k)));
      carry(
          adjoints.get(k),
          seed,
          earlier.get(k),
          total -> settlements.add(() -> ledger.add(start, total)));
    }
    lent.forEach(
        (array, parameter) -> {
          if (inner.hasChanged(array)) {
            carry(
                (Variable) parameter,
                ledger.adjoint(array),
                inner.adjoint(array),
                total -> ledger.set(array, total));
          }
        });
    List<Statement> gathering = Lists.flatMap(exports, export -> gather(export, axis));
    var body = new Body(Lists.concat(swept, gathering), next);
    List<Variable> totals =
        out.loop(new Loop(parameters, initial, new Loop.For(count, turns), body));
    Lists.pairwise(uses, totals, Consumer::accept);
    settlements.forEach(Runnable::run);
  }

  private Body bodyAt(Variable turn, List<Variable> restored) {
    Variable index = ((Loop.For) loop.form()).index();
    Rewriter renamer = activity.renamer(out);
    renamer.replace(index, out.convert(index.primitive(), turn));
    renamer.replace(loop.parameters(), restored);
    Lists.<Atom, Variable>pairwise(loop.parameters(), restored, activity::flow);
    return renamer.body(loop.body());
  }

  private void carry(Variable parameter, Atom first, Atom later, Consumer<Variable> use) {
    parameters.add(parameter);
    initial.add(first);
    next.add(later);
    uses.add(use);
  }

  /** Carries a share's sum or its collection, and gives the statements that add one turn's. */
  private List<Statement> gather(Ledger.Export export, Axis axis) {
    Atom value = export.share().value();
    Type type = export.isSummed() ? export.row() : export.row().arrayOf(List.of(axis.size()));
    var soFar = new Variable("share", type);
    Body step =
        out.body(
            () ->
                List.of(
                    export.isSummed()
                        ? out.plus(soFar, value)
                        : out.update(soFar, Subscript.at(List.of(axis.index())), value)));
    carry(
        soFar,
        export.isSummed() ? out.zero(type) : out.blank(type),
        step.results().getFirst(),
        total -> settlements.add(() -> ledger.receive(export, axis, total)));
    return step.statements();
  }
}
