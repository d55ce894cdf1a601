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
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Copies IR into a builder, giving every binding a fresh variable and applying replacements to
 * every use. As it stands it renames; a pass overrides the cases that it changes. Variables that it
 * has not seen bound stay as they are.
 */
public class Rewriter {
  protected final Builder out;
  private final Map<Variable, Atom> replacements = new HashMap<>();

  public Rewriter(Builder out) {
    this.out = out;
  }

  /** From here on, uses of the old variable become the new atom. */
  public final void replace(Variable old, Atom replacement) {
    replacements.put(old, replacement);
  }

  public final void replace(List<Variable> old, List<? extends Atom> replacement) {
    Lists.<Variable, Atom>pairwise(old, replacement, replacements::put);
  }

  public Atom atom(Atom atom) {
    return atom instanceof Variable variable ? replacements.getOrDefault(variable, variable) : atom;
  }

  public final List<Atom> atoms(List<? extends Atom> atoms) {
    return Lists.map(atoms, this::atom);
  }

  /** For arrays, handles and other uses that a literal cannot replace. */
  public final Variable variable(Variable variable) {
    return (Variable) atom(variable);
  }

  public final Type type(Type type) {
    return type.mapSizes(this::atom);
  }

  /** A fresh variable that replaces the old one. */
  public Variable bind(Variable old) {
    var fresh = new Variable(old.name(), type(old.type()));
    replace(old, fresh);
    return fresh;
  }

  public final List<Variable> bind(List<Variable> old) {
    return Lists.map(old, this::bind);
  }

  public Definition definition(Definition old) {
    List<Variable> parameters = bind(old.parameters());
    return new Definition(
        old.name(), old.kind(), parameters, bind(old.results()), body(old.body()));
  }

  /** Writes what stands for the statement, and records what replaces its results. */
  public void statement(Statement old) {
    Expression expression = expression(old.expression());
    out.emit(new Statement(bind(old.results()), expression));
  }

  public void statements(List<Statement> old) {
    old.forEach(this::statement);
  }

  /** Writes the body's statements into the current scope, and gives its results. */
  public final List<Atom> inline(Body old) {
    statements(old.statements());
    return atoms(old.results());
  }

  public Body body(Body old) {
    return out.body(() -> inline(old));
  }

  public Lambda lambda(Lambda old) {
    return new Lambda(bind(old.parameters()), body(old.body()));
  }

  public Expression expression(Expression expression) {
    return switch (expression) {
      case Operation old -> new Operation(old.operator(), old.type(), atoms(old.operands()));
      case Check old -> new Check(atom(old.condition()), old.fault(), atoms(old.values()));
      case Index old -> new Index(variable(old.array()), subscripts(old.subscripts()));
      case Update old ->
          new Update(variable(old.array()), subscripts(old.subscripts()), atom(old.value()));
      case Transpose old -> new Transpose(variable(old.array()), old.order());
      case Reshape old -> new Reshape(variable(old.array()), atoms(old.shape()));
      case Concatenate old ->
          new Concatenate(Lists.map(old.parts(), this::variable), atom(old.size()));
      case ArrayOf old -> new ArrayOf(type(old.row()), atoms(old.rows()));
      case Blank old -> new Blank(type(old.type()));
      case Copy old -> new Copy(variable(old.array()));
      case Opaque old -> new Opaque(atom(old.value()));
      case If old -> new If(atom(old.condition()), body(old.then()), body(old.otherwise()));
      case Loop old -> loop(old);
      case Call old -> new Call(old.function(), atoms(old.arguments()));
      case Parallel old -> parallel(old);
      case Prefix old ->
          new Prefix(variable(old.index()), combiner(old.combiner()), atoms(old.values()));
      case Accumulate old -> new Accumulate(bind(old.handle()), bins(old.bins()), body(old.body()));
      case Contribute old ->
          new Contribute(variable(old.handle()), atoms(old.indices()), atoms(old.values()));
      case Derivative old ->
          new Derivative(
              old.mode(),
              lambda(old.function()),
              atoms(old.arguments()),
              atoms(old.seeds()),
              old.span());
      case CustomAdjoint old ->
          new CustomAdjoint(
              lambda(old.forward()),
              old.tapeSize(),
              lambda(old.backward()),
              atoms(old.arguments()));
    };
  }

  public Loop loop(Loop old) {
    List<Atom> initial = atoms(old.initial());
    List<Variable> parameters = bind(old.parameters());
    Loop.Form form =
        switch (old.form()) {
          case Loop.For(Variable index, Atom bound) -> new Loop.For(bind(index), atom(bound));
          case Loop.While(Variable condition) -> new Loop.While(variable(condition));
        };
    return new Loop(parameters, initial, form, body(old.body()));
  }

  public Parallel parallel(Parallel old) {
    List<Axis> axes = Lists.map(old.axes(), this::axis);
    var sinks = new ArrayList<Sink>();
    List<Statement> statements =
        out.scope(
            () -> {
              statements(old.statements());
              old.sinks().forEach(sink -> sinks.add(sink(sink)));
            });
    return new Parallel(old.level(), axes, statements, sinks, old.origin());
  }

  public Axis axis(Axis old) {
    return new Axis(bind(old.index()), atom(old.size()));
  }

  public Sink sink(Sink sink) {
    return switch (sink) {
      case Sink.Collect old -> new Sink.Collect(atom(old.value()), type(old.row()));
      case Sink.Reduce old -> new Sink.Reduce(combiner(old.combiner()), atoms(old.values()));
      case Sink.Scatter old ->
          new Sink.Scatter(bins(old.bins()), atoms(old.indices()), atoms(old.values()));
    };
  }

  public Combiner combiner(Combiner old) {
    return new Combiner(lambda(old.operator()), atoms(old.neutral()), old.commutative());
  }

  public Bins bins(Bins old) {
    return new Bins(
        Lists.map(old.arrays(), this::variable), old.rank(), old.combiner().map(this::combiner));
  }

  public final List<Subscript> subscripts(List<Subscript> subscripts) {
    return Lists.map(
        subscripts,
        subscript ->
            switch (subscript) {
              case Subscript.At old -> new Subscript.At(atom(old.index()));
              case Subscript.Range old ->
                  new Subscript.Range(atom(old.start()), atom(old.count()), atom(old.step()));
            });
  }
}
