package dev.jera.core;

import static java.util.Objects.requireNonNull;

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
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.List;
import java.util.Map;

/**
 * The verifier's rules about the element types and ranks in one statement, and about what each
 * stage allows. Sizes are claims about run time, which the interpreter checks.
 */
record Typing(Stage stage, Map<String, Definition> definitions, Map<Variable, Bins> accumulators) {
  private static final List<Atom> TRUTH = List.of(Atom.of(true));

  void check(Statement statement) {
    match("the results", results(statement.expression()), types(statement.results()));
  }

  private List<Type> results(Expression expression) {
    return switch (expression) {
      case Operation operation -> List.of(Type.of(operation(operation)));
      case Check check -> {
        agree("the condition", TRUTH, List.of(check.condition()));
        indices("a reported value", check.values());
        yield List.of();
      }
      case Index index -> List.of(selection(index.array(), index.subscripts()));
      case Update update -> {
        Type part = selection(update.array(), update.subscripts());
        match("the value", List.of(part), List.of(update.value().type()));
        yield List.of(update.array().type());
      }
      case Transpose transpose -> {
        List<Integer> all = Lists.tabulate(transpose.array().type().rank(), d -> d);
        Violation.unless(
            transpose.order().stream().sorted().toList().equals(all), "not a permutation");
        yield List.of(transpose.array().type());
      }
      case Reshape reshape -> {
        indices("a size", reshape.shape());
        Violation.unless(
            reshape.array().isArray() && !reshape.shape().isEmpty(), "a scalar is reshaped");
        yield List.of(new Type(reshape.array().primitive(), reshape.shape()));
      }
      case Concatenate concatenate -> {
        Variable first = concatenate.parts().getFirst();
        concatenate.parts().forEach(part -> agree("a part", List.of(first), List.of(part)));
        indices("the size", List.of(concatenate.size()));
        yield List.of(array(first));
      }
      case ArrayOf literal -> {
        literal.rows().forEach(row -> match("a row", List.of(literal.row()), List.of(row.type())));
        yield List.of(literal.row().arrayOf(List.of(Atom.of(literal.rows().size()))));
      }
      case Blank blank -> List.of(blank.type());
      case Copy copy -> List.of(array(copy.array()));
      case Opaque opaque -> List.of(opaque.value().type());
      case If branch -> {
        agree("the condition", TRUTH, List.of(branch.condition()));
        agree("the branches", branch.then().results(), branch.otherwise().results());
        yield types(branch.then().results());
      }
      case Loop loop -> loop(loop);
      case Call call -> {
        Definition callee = definitions.get(call.function());
        if (callee == null) {
          throw new Violation(call.function() + " is not defined");
        }
        agree("the arguments", callee.parameters(), call.arguments());
        yield types(callee.results());
      }
      case Parallel parallel -> parallel(parallel);
      case Prefix prefix -> {
        combiner(prefix.combiner(), types(prefix.values()));
        yield types(prefix.values());
      }
      case Accumulate accumulate -> {
        rows(accumulate.bins());
        yield types(Lists.concat(accumulate.bins().arrays(), accumulate.body().results()));
      }
      case Contribute contribute -> {
        Bins bins = requireNonNull(accumulators.get(contribute.handle()));
        write(bins, contribute.indices(), contribute.values());
        yield List.of();
      }
      case Derivative derivative -> derivative(derivative);
      case CustomAdjoint custom -> {
        Violation.unless(!stage.reached(Stage.DIFFERENTIATED), "a custom adjoint is left");
        List<Atom> all = custom.forward().body().results();
        agree("the arguments", custom.forward().parameters(), custom.arguments());
        agree("the adjoint's parameters", all, custom.backward().parameters());
        agree("the adjoints", custom.arguments(), custom.backward().body().results());
        yield types(Lists.drop(all, custom.tapeSize()));
      }
    };
  }

  private Primitive operation(Operation operation) {
    Operator operator = operation.operator();
    List<Atom> operands = operation.operands();
    Violation.unless(operands.size() == operator.arity(), "the wrong number of operands");
    Primitive type = operands.get(operator.typedOperand()).primitive();
    List<Primitive> expected =
        switch (operator) {
          case SELECT -> List.of(Primitive.BOOL, type, type);
          case LDEXP -> List.of(type, Primitive.I32);
          default -> Lists.map(operands, _ -> type);
        };
    match("the operands", Lists.map(expected, Type::of), types(operands));
    Violation.unless(operator.accepts(type), "the operator is not defined on this type");
    Violation.unless(
        !stage.reached(Stage.EXPANDED)
            || operator.isBasic(type, operation.type())
            || operator.isNativeOnGrid(type),
        "back ends lack this operation");
    if (operator == Operator.REINTERPRET) {
      Violation.unless(type.bytes() == operation.type().bytes(), "the widths differ");
    } else if (operator != Operator.CONVERT) {
      Violation.unless(operator.resultType(type) == operation.type(), "the wrong result type");
    }
    return operation.type();
  }

  private static List<Type> loop(Loop loop) {
    agree("the initial values", loop.parameters(), loop.initial());
    agree("the next values", loop.parameters(), loop.body().results());
    switch (loop.form()) {
      case Loop.For(Variable index, Atom bound) -> {
        Violation.unless(index.primitive().isInteger(), "the index is not an integer");
        agree("the bound", List.of(index), List.of(bound));
      }
      case Loop.While(Variable condition) -> agree("the condition", TRUTH, List.of(condition));
    }
    return types(loop.parameters());
  }

  private List<Type> parallel(Parallel parallel) {
    Violation.unless(!parallel.axes().isEmpty(), "a parallel has no axis");
    Violation.unless(
        !stage.reached(Stage.EXTRACTED) || parallel.level() != Level.OPEN, "the level is open");
    Violation.unless(
        parallel.level() != Level.OPEN || parallel.axes().size() == 1,
        "an open parallel has several axes");
    indices("a size", parallel.sizes());
    indices("an index", Lists.map(parallel.axes(), Axis::index));
    for (Sink sink : parallel.sinks()) {
      switch (sink) {
        case Sink.Collect collect ->
            match("the row", List.of(collect.row()), List.of(collect.value().type()));
        case Sink.Reduce reduce -> combiner(reduce.combiner(), types(reduce.values()));
        case Sink.Scatter scatter -> write(scatter.bins(), scatter.indices(), scatter.values());
      }
    }
    return parallel.types();
  }

  private List<Type> derivative(Derivative derivative) {
    Violation.unless(!stage.reached(Stage.DIFFERENTIATED), "a derivative is left");
    List<Atom> arguments = derivative.arguments();
    List<Atom> results = derivative.function().body().results();
    boolean forward = derivative.mode() == Derivative.Mode.FORWARD;
    agree("the arguments", derivative.function().parameters(), arguments);
    agree("the seeds", forward ? arguments : results, derivative.seeds());
    return types(Lists.concat(results, forward ? results : arguments));
  }

  private static void write(Bins bins, List<Atom> indices, List<Atom> values) {
    Violation.unless(indices.size() == bins.rank(), "the wrong number of indices");
    indices("an index", indices);
    match("the values", rows(bins), types(values));
  }

  private static List<Type> rows(Bins bins) {
    for (Variable array : bins.arrays()) {
      Violation.unless(array.type().rank() >= bins.rank(), "the bins have too few dimensions");
    }
    List<Type> rows = Lists.map(bins.arrays(), array -> array.type().row(bins.rank()));
    bins.combiner().ifPresent(combiner -> combiner(combiner, rows));
    return rows;
  }

  private static void combiner(Combiner combiner, List<Type> values) {
    Lambda operator = combiner.operator();
    match("the neutral element", values, types(combiner.neutral()));
    match("the combiner's parameters", Lists.concat(values, values), types(operator.parameters()));
    match("the combiner's results", values, types(operator.body().results()));
  }

  private static Type selection(Variable array, List<Subscript> subscripts) {
    Violation.unless(subscripts.size() <= array(array).rank(), "too many subscripts");
    for (Subscript subscript : subscripts) {
      indices(
          "a subscript",
          switch (subscript) {
            case Subscript.At at -> List.of(at.index());
            case Subscript.Range range -> List.of(range.start(), range.count(), range.step());
          });
    }
    return Subscript.select(array.type(), subscripts);
  }

  private static Type array(Variable array) {
    Violation.unless(array.isArray(), "a scalar is used as an array");
    return array.type();
  }

  static void indices(String what, List<? extends Atom> atoms) {
    for (Atom atom : atoms) {
      match(what, List.of(Type.of(Primitive.I64)), List.of(atom.type()));
    }
  }

  static void agree(String what, List<? extends Atom> expected, List<? extends Atom> actual) {
    match(what, types(expected), types(actual));
  }

  private static void match(String what, List<Type> expected, List<Type> actual) {
    boolean same = expected.size() == actual.size();
    for (int i = 0; same && i < expected.size(); i++) {
      same =
          expected.get(i).primitive() == actual.get(i).primitive()
              && expected.get(i).rank() == actual.get(i).rank();
    }
    if (!same) {
      throw new Violation(what + " should be " + outline(expected) + ", not " + outline(actual));
    }
  }

  private static String outline(List<Type> types) {
    List<String> outlines = Lists.map(types, type -> "[]".repeat(type.rank()) + type.primitive());
    return "(" + String.join(", ", outlines) + ")";
  }

  private static List<Type> types(List<? extends Atom> atoms) {
    return Lists.map(atoms, Atom::type);
  }
}
