package dev.jera.core;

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
import java.util.List;

/**
 * Visits every statement, binding and use in a piece of IR, sizes in types included, bindings
 * before their uses. An analysis overrides the cases that it cares about.
 */
public abstract class Walker {
  protected void use(Variable variable) {}

  protected void bind(Variable variable) {}

  public void statement(Statement statement) {
    expression(statement.expression());
    declare(statement.results());
  }

  public void statements(List<Statement> statements) {
    statements.forEach(this::statement);
  }

  public void body(Body body) {
    statements(body.statements());
    atoms(body.results());
  }

  public void lambda(Lambda lambda) {
    declare(lambda.parameters());
    body(lambda.body());
  }

  public void expression(Expression expression) {
    switch (expression) {
      case Operation operation -> atoms(operation.operands());
      case Check check -> {
        atom(check.condition());
        atoms(check.values());
      }
      case Index index -> selection(index.array(), index.subscripts());
      case Update update -> {
        selection(update.array(), update.subscripts());
        atom(update.value());
      }
      case Transpose transpose -> atom(transpose.array());
      case Reshape reshape -> {
        atom(reshape.array());
        atoms(reshape.shape());
      }
      case Concatenate concatenate -> {
        atoms(concatenate.parts());
        atom(concatenate.size());
      }
      case ArrayOf literal -> {
        atoms(literal.row().shape());
        atoms(literal.rows());
      }
      case Blank blank -> atoms(blank.type().shape());
      case Copy copy -> atom(copy.array());
      case Opaque opaque -> atom(opaque.value());
      case If branch -> {
        atom(branch.condition());
        body(branch.then());
        body(branch.otherwise());
      }
      case Loop loop -> {
        atoms(loop.initial());
        declare(loop.parameters());
        switch (loop.form()) {
          case Loop.For(Variable index, Atom bound) -> {
            atom(bound);
            bind(index);
          }
          case Loop.While(Variable condition) -> atom(condition);
        }
        body(loop.body());
      }
      case Call call -> atoms(call.arguments());
      case Parallel parallel -> {
        atoms(parallel.sizes());
        parallel.axes().forEach(axis -> bind(axis.index()));
        statements(parallel.statements());
        parallel.sinks().forEach(this::sink);
      }
      case Prefix prefix -> {
        atom(prefix.index());
        combiner(prefix.combiner());
        atoms(prefix.values());
      }
      case Accumulate accumulate -> {
        bins(accumulate.bins());
        bind(accumulate.handle());
        body(accumulate.body());
      }
      case Contribute contribute -> {
        atom(contribute.handle());
        atoms(contribute.indices());
        atoms(contribute.values());
      }
      case Derivative derivative -> {
        atoms(derivative.arguments());
        atoms(derivative.seeds());
        lambda(derivative.function());
      }
      case CustomAdjoint custom -> {
        atoms(custom.arguments());
        lambda(custom.forward());
        lambda(custom.backward());
      }
    }
  }

  public void sink(Sink sink) {
    switch (sink) {
      case Sink.Collect collect -> atoms(collect.row().shape());
      case Sink.Reduce reduce -> combiner(reduce.combiner());
      case Sink.Scatter scatter -> bins(scatter.bins());
    }
    atoms(sink.operands());
  }

  public void combiner(Combiner combiner) {
    atoms(combiner.neutral());
    lambda(combiner.operator());
  }

  public void bins(Bins bins) {
    atoms(bins.arrays());
    bins.combiner().ifPresent(this::combiner);
  }

  /** Using an array uses its sizes. */
  public final void atom(Atom atom) {
    if (atom instanceof Variable variable) {
      use(variable);
      atoms(variable.shape());
    }
  }

  public final void atoms(List<? extends Atom> atoms) {
    for (Atom atom : atoms) {
      atom(atom);
    }
  }

  private void declare(List<Variable> variables) {
    for (Variable variable : variables) {
      atoms(variable.shape());
      bind(variable);
    }
  }

  private void selection(Variable array, List<Subscript> subscripts) {
    atom(array);
    for (Subscript subscript : subscripts) {
      switch (subscript) {
        case Subscript.At at -> atom(at.index());
        case Subscript.Range range -> atoms(List.of(range.start(), range.count(), range.step()));
      }
    }
  }
}
