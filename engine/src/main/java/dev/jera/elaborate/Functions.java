package dev.jera.elaborate;

import dev.jera.core.Atom;
import dev.jera.syntax.Attribute;
import dev.jera.typed.Definition;
import dev.jera.typed.Pattern;
import dev.jera.typed.Symbol;
import dev.jera.typed.Term;
import dev.jera.util.Lists;
import java.util.List;

/** Makes function values, and decides how each call is made. See Note [Calls]. */
final class Functions {
  private final Evaluator evaluator;
  private final Emitter out;

  Functions(Evaluator evaluator, Emitter out) {
    this.evaluator = evaluator;
    this.out = out;
  }

  Value lambda(Term.Lambda lambda, Environment environment) {
    return new Value.Closure(
        lambda.parameters().size(),
        arguments -> {
          Environment frame = environment.child();
          Lists.<Pattern, Value>pairwise(
              lambda.parameters(),
              arguments,
              (pattern, argument) -> receive(pattern, argument, frame));
          return evaluator.evaluate(lambda.body(), frame);
        });
  }

  /** The value of a definition, at the type and size arguments of one use. */
  Value instantiate(Environment.Template template, Term.Variable use, Environment user) {
    Definition definition = template.definition();
    if (!definition.parameters().isEmpty()) {
      return new Value.Closure(
          definition.parameters().size(), arguments -> call(template, use, user, arguments));
    }
    if (definition.symbol().kind() == Symbol.Kind.GLOBAL
        && definition.typeParameters().isEmpty()
        && definition.sizeParameters().isEmpty()) {
      return evaluator.specialiser.constant(definition);
    }
    return call(template, use, user, List.of());
  }

  /** Binds a parameter, and the sizes that its argument shows. */
  void receive(Pattern pattern, Value argument, Environment frame) {
    evaluator.patterns.bind(pattern, argument, frame);
    evaluator.sizes.measure(pattern.type(), argument, frame);
    if (evaluator.doubtsSizes) {
      evaluator.sizes.confirm(pattern.type(), argument, frame);
    }
  }

  /** Evaluates a definition's body here, under its attributes. */
  Value unfold(Definition definition, Environment frame) {
    Context context = out.context();
    for (Attribute attribute : definition.attributes()) {
      context = evaluator.under(context, attribute);
    }
    return out.within(context, () -> evaluator.evaluate(definition.body(), frame));
  }

  private Value call(
      Environment.Template template, Term.Variable use, Environment user, List<Value> arguments) {
    Definition definition = template.definition();
    Environment frame = template.environment().child();
    Lists.<Symbol, dev.jera.typed.Type>pairwise(
        definition.typeParameters(),
        use.types(),
        (name, type) -> frame.bindType(name, () -> Sizes.layout(type, user)));
    Lists.<Pattern, Value>pairwise(
        definition.parameters(),
        arguments,
        (pattern, argument) -> receive(pattern, argument, frame));
    Lists.<Symbol, Term>pairwise(
        definition.sizeParameters(),
        use.sizes(),
        (name, size) -> {
          Atom atom =
              frame.find(name) == null
                  ? evaluator.sizes.force(new Layout.Pending(size, user))
                  : null;
          if (atom != null) {
            frame.bind(name, Value.of(atom));
          }
        });
    boolean unfolds =
        definition.symbol().span().source().isBuiltIn()
            || arguments.isEmpty()
            || !Sizes.layout(definition.body().type(), frame).isData()
            || Value.tuple(arguments).staticParts().stream()
                .anyMatch(Value.Accumulator.class::isInstance);
    return unfolds
        ? unfold(definition, frame)
        : evaluator.specialiser.call(template, frame, arguments);
  }
}
