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
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Writes the core IR for people to read. Variables are numbered in order of appearance. */
public final class Printer {
  private final StringBuilder text = new StringBuilder();
  private final Map<Variable, Integer> numbers = new HashMap<>();
  private int depth;

  private Printer() {}

  public static String print(CoreProgram program) {
    return String.join("\n", Lists.map(program.definitions(), (Definition one) -> print(one)));
  }

  public static String print(Definition definition) {
    var printer = new Printer();
    printer.definition(definition);
    return printer.text.toString();
  }

  public static String print(Statement statement) {
    var printer = new Printer();
    printer.statement(statement);
    return printer.text.toString();
  }

  private void definition(Definition definition) {
    String kind = definition.kind() == Definition.Kind.ORDINARY ? "def" : word(definition.kind());
    String parameters = declared(definition.parameters());
    String results = declared(definition.results());
    block(kind + " " + definition.name() + "(" + parameters + "): " + results, definition.body());
  }

  private void statement(Statement statement) {
    String let = statement.results().isEmpty() ? "" : declared(statement.results()) + " = ";
    switch (statement.expression()) {
      case Operation operation -> line(let + operation.operator() + tuple(operation.operands()));
      case Check check ->
          line(
              "check %s else \"%s\" %s"
                  .formatted(
                      atom(check.condition()), check.fault().template(), tuple(check.values())));
      case Index index -> line(let + selection(index.array(), index.subscripts()));
      case Update update ->
          line(
              let + selection(update.array(), update.subscripts()) + " <- " + atom(update.value()));
      case Transpose transpose ->
          line(let + "transpose " + atom(transpose.array()) + " " + transpose.order());
      case Reshape reshape -> line(let + "reshape " + atom(reshape.array()));
      case Concatenate concatenate -> line(let + "concatenate" + tuple(concatenate.parts()));
      case ArrayOf literal -> line(let + "[" + atoms(literal.rows()) + "]");
      case Blank _ -> line(let + "blank");
      case Copy copy -> line(let + "copy " + atom(copy.array()));
      case Opaque opaque -> line(let + "opaque " + atom(opaque.value()));
      case If branch -> {
        block(let + "if " + atom(branch.condition()), branch.then());
        block("else", branch.otherwise());
      }
      case Loop loop -> block(let + header(loop), loop.body());
      case Call call -> line(let + "call " + call.function() + tuple(call.arguments()));
      case Parallel parallel -> parallel(let, parallel);
      case Prefix prefix -> {
        line(let + "prefix" + tuple(prefix.values()) + " along " + atom(prefix.index()));
        combiner(prefix.combiner());
      }
      case Accumulate accumulate -> {
        bins(let + "accumulate " + atom(accumulate.handle()), accumulate.bins());
        block("in", accumulate.body());
      }
      case Contribute contribute ->
          line(
              "contribute %s[%s] <- %s"
                  .formatted(
                      atom(contribute.handle()),
                      atoms(contribute.indices()),
                      atoms(contribute.values())));
      case Derivative derivative -> {
        String point = tuple(derivative.arguments()) + " seeds" + tuple(derivative.seeds());
        lambda(let + word(derivative.mode()) + " derivative at" + point, derivative.function());
      }
      case CustomAdjoint custom -> {
        String point = tuple(custom.arguments()) + " tape " + custom.tapeSize();
        lambda(let + "custom at" + point, custom.forward());
        lambda("adjoint", custom.backward());
      }
    }
  }

  private String header(Loop loop) {
    List<String> carried =
        Lists.zip(
            loop.parameters(),
            loop.initial(),
            (parameter, initial) -> declared(List.of(parameter)) + " = " + atom(initial));
    String form =
        switch (loop.form()) {
          case Loop.For(Variable index, Atom bound) -> "for " + atom(index) + " < " + atom(bound);
          case Loop.While(Variable condition) -> "while " + atom(condition);
        };
    return "loop (" + String.join(", ", carried) + ") " + form;
  }

  private void parallel(String let, Parallel parallel) {
    List<String> axes =
        Lists.map(parallel.axes(), axis -> atom(axis.index()) + " < " + atom(axis.size()));
    String level = parallel.level() == Level.OPEN ? "parallel" : word(parallel.level());
    line(let + level + " " + String.join(", ", axes));
    depth++;
    parallel.statements().forEach(this::statement);
    parallel.sinks().forEach(this::sink);
    depth--;
  }

  private void sink(Sink sink) {
    switch (sink) {
      case Sink.Collect collect -> line("collect " + atom(collect.value()));
      case Sink.Reduce reduce -> {
        line("reduce" + tuple(reduce.values()));
        combiner(reduce.combiner());
      }
      case Sink.Scatter scatter ->
          bins(
              "scatter [" + atoms(scatter.indices()) + "] <- " + atoms(scatter.values()),
              scatter.bins());
    }
  }

  private void bins(String header, Bins bins) {
    line(header + " into" + tuple(bins.arrays()));
    bins.combiner().ifPresent(this::combiner);
  }

  private void combiner(Combiner combiner) {
    depth++;
    String kind = combiner.commutative() ? " commutative" : "";
    lambda("from" + tuple(combiner.neutral()) + kind, combiner.operator());
    depth--;
  }

  private void lambda(String header, Lambda lambda) {
    block(header + " \\" + declared(lambda.parameters()), lambda.body());
  }

  private void block(String header, Body body) {
    line(header);
    depth++;
    body.statements().forEach(this::statement);
    line("yield " + atoms(body.results()));
    depth--;
  }

  private void line(String line) {
    text.repeat("  ", depth).append(line.stripTrailing()).append('\n');
  }

  private String selection(Variable array, List<Subscript> subscripts) {
    return atom(array) + Lists.map(subscripts, this::subscript);
  }

  private String subscript(Subscript subscript) {
    return switch (subscript) {
      case Subscript.At at -> atom(at.index());
      case Subscript.Range range ->
          atom(range.start()) + " :+ " + atom(range.count()) + " * " + atom(range.step());
    };
  }

  private String declared(List<Variable> variables) {
    return String.join(", ", Lists.map(variables, one -> atom(one) + ": " + type(one.type())));
  }

  private String type(Type type) {
    return String.join("", Lists.map(type.shape(), size -> "[" + atom(size) + "]"))
        + type.primitive();
  }

  private String tuple(List<? extends Atom> atoms) {
    return "(" + atoms(atoms) + ")";
  }

  private String atoms(List<? extends Atom> atoms) {
    return String.join(", ", Lists.map(atoms, this::atom));
  }

  private String atom(Atom atom) {
    return switch (atom) {
      case Atom.Literal literal -> literal.toString();
      case Variable variable ->
          variable.name() + "_" + numbers.computeIfAbsent(variable, _ -> numbers.size());
    };
  }

  private static String word(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }
}
