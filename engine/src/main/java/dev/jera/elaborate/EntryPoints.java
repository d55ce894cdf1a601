package dev.jera.elaborate;

import static java.util.Objects.requireNonNull;

import dev.jera.core.Atom;
import dev.jera.core.Body;
import dev.jera.core.Definition;
import dev.jera.core.EntryPoint;
import dev.jera.core.ValueType;
import dev.jera.core.Variable;
import dev.jera.diagnostic.Diagnostic;
import dev.jera.diagnostic.Fault;
import dev.jera.diagnostic.Rejection;
import dev.jera.diagnostic.Span;
import dev.jera.scalar.Primitive;
import dev.jera.syntax.Attribute;
import dev.jera.typed.Term;
import dev.jera.typed.Type;
import dev.jera.typed.TypedProgram;
import dev.jera.util.Lists;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** Writes the definitions that the host calls, which check their arguments' sizes. */
final class EntryPoints {
  private final Evaluator evaluator;
  private final Emitter out;

  EntryPoints(Evaluator evaluator) {
    this.evaluator = evaluator;
    this.out = evaluator.out;
  }

  EntryPoint define(TypedProgram.Entry entry) {
    String name = evaluator.specialiser.freshName("entry." + entry.name());
    List<Variable> parameters = new ArrayList<>();
    Body body;
    try {
      body = out.at(entry.definition().span(), () -> out.body(() -> call(entry, parameters)));
    } catch (UnboundSize unbound) {
      throw unbound.rejection();
    } catch (StackOverflowError _) {
      throw new Rejection(
          Diagnostic.Kind.LIMIT,
          entry.definition().span(),
          "what this entry point calls is nested too deeply");
    }
    List<Variable> results = new ArrayList<>();
    entry.result().leaves().forEach(leaf -> declare("result", leaf, results));
    evaluator
        .specialiser
        .definitions()
        .add(new Definition(name, Definition.Kind.ENTRY, parameters, results, body));
    List<String> attributes = Lists.map(source(entry).attributes(), Attribute::toString);
    return new EntryPoint(
        entry.name(), name, entry.documentation(), attributes, entry.parameters(), entry.result());
  }

  private dev.jera.typed.Definition source(TypedProgram.Entry entry) {
    return ((Environment.Template) requireNonNull(evaluator.globals.find(entry.definition())))
        .definition();
  }

  private List<Atom> call(TypedProgram.Entry entry, List<Variable> parameters) {
    var function = source(entry);
    Environment environment = evaluator.globals.child();
    List<Value> arguments = new ArrayList<>();
    List<Type> types = new ArrayList<>();
    Type rest = function.type();
    for (EntryPoint.Parameter parameter : entry.parameters()) {
      var arrow = (Type.Function) Evaluator.opened(rest);
      Deque<Variable> leaves =
          new ArrayDeque<>(
              Lists.map(
                  parameter.type().leaves(), leaf -> declare(parameter.name(), leaf, parameters)));
      Value argument = received(parameter.type(), leaves, List.of());
      if (arrow.name() != null) {
        environment.bind(arrow.name(), argument);
      }
      evaluator.sizes.measure(arrow.parameter(), argument, environment);
      arguments.add(argument);
      types.add(arrow.parameter());
      rest = arrow.result();
    }
    for (int position = 0; position < arguments.size(); position++) {
      String template =
          "argument "
              + (position + 1)
              + " ("
              + entry.parameters().get(position).name()
              + ") has a dimension of size {} where its type requires {}";
      evaluator.sizes.conform(
          types.get(position), arguments.get(position), environment, Fault.Kind.ARGUMENT, template);
    }
    Span span = function.symbol().span();
    List<Term> sizes =
        Lists.map(function.sizeParameters(), size -> new Term.Variable(span, size, Type.I64));
    Value result =
        evaluator
            .evaluate(
                new Term.Variable(span, function.symbol(), function.type(), List.of(), sizes),
                environment)
            .apply(arguments);
    return Lists.flatMap(
        sent(entry.result(), result), leaf -> Lists.concat(leaf.type().shape(), List.of(leaf)));
  }

  /** Adds a variable for each of a leaf's dimensions, and then the one for the leaf. */
  private static Variable declare(String name, ValueType.Leaf leaf, List<Variable> variables) {
    List<Variable> shape = Lists.tabulate(leaf.rank(), _ -> new Variable("size", Primitive.I64));
    variables.addAll(shape);
    variables.add(new Variable(name, new dev.jera.core.Type(leaf.primitive(), List.copyOf(shape))));
    return variables.getLast();
  }

  /**
   * Takes leaves in the host's form, which has none for an empty record unless its size needs it.
   */
  private Value received(ValueType type, Deque<Variable> leaves, List<Atom> outer) {
    return switch (type) {
      case ValueType.Scalar _ -> Value.of(leaves.removeFirst());
      case ValueType.Named named -> received(named.structure(), leaves, outer);
      case ValueType.Array array -> {
        Variable first = array.row().leaves().isEmpty() ? leaves.removeFirst() : leaves.getFirst();
        yield received(array.row(), leaves, first.shape().subList(0, outer.size() + 1));
      }
      case ValueType.Product product ->
          product.fields().isEmpty()
              ? Value.of(out.zeros(Primitive.BOOL, outer))
              : Value.tuple(
                  Lists.map(product.fields(), field -> received(field.type(), leaves, outer)));
      case ValueType.Sum sum -> {
        List<Value> parts = new ArrayList<>(List.of(Value.of(leaves.removeFirst())));
        for (ValueType.Constructor constructor : sum.constructors()) {
          parts.add(
              Value.tuple(Lists.map(constructor.payload(), part -> received(part, leaves, outer))));
        }
        yield new Value.Group(parts, true);
      }
    };
  }

  /** The inverse of {@link #received}. */
  private static List<Atom> sent(ValueType type, Value value) {
    return switch (type) {
      case ValueType.Scalar _ -> value.leaves();
      case ValueType.Named named -> sent(named.structure(), value);
      case ValueType.Array array ->
          array.row().leaves().isEmpty() ? value.leaves().subList(0, 1) : sent(array.row(), value);
      case ValueType.Product product ->
          sent(Lists.map(product.fields(), ValueType.Field::type), value);
      case ValueType.Sum sum -> {
        List<Atom> leaves = new ArrayList<>(value.part(0).leaves());
        for (int tag = 0; tag < sum.constructors().size(); tag++) {
          leaves.addAll(sent(sum.constructors().get(tag).payload(), value.part(tag + 1)));
        }
        yield leaves;
      }
    };
  }

  private static List<Atom> sent(List<ValueType> types, Value group) {
    List<Atom> leaves = new ArrayList<>();
    for (int position = 0; position < types.size(); position++) {
      leaves.addAll(sent(types.get(position), group.part(position)));
    }
    return leaves;
  }
}
