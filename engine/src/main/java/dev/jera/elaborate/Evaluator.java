package dev.jera.elaborate;

import static java.util.Objects.requireNonNull;

import dev.jera.core.Atom;
import dev.jera.core.Expression;
import dev.jera.diagnostic.Fault;
import dev.jera.diagnostic.Span;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import dev.jera.syntax.Attribute;
import dev.jera.typed.Binding;
import dev.jera.typed.Definition;
import dev.jera.typed.Pattern;
import dev.jera.typed.Symbol;
import dev.jera.typed.Term;
import dev.jera.typed.Type;
import dev.jera.typed.TypedProgram;
import dev.jera.util.Lists;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Evaluates terms, and holds the parts of the elaborator that the larger forms are left to. */
final class Evaluator {
  final Emitter out = new Emitter();
  final Environment globals = new Environment(null);
  final Sizes sizes = new Sizes(this, out);
  final Patterns patterns = new Patterns(out);
  final Specialiser specialiser = new Specialiser(this, out);
  final Functions functions = new Functions(this, out);
  final ControlFlow control = new ControlFlow(this, out);
  private final Indexing indexing = new Indexing(this, out);
  private final Intrinsics intrinsics = new Intrinsics(out, sizes, control, indexing);

  /** See Note [Fickle sizes]. */
  final boolean doubtsSizes;

  private final boolean allowUnsafe;
  private final Map<String, Long> tuning;

  Evaluator(TypedProgram program, boolean allowUnsafe, Map<String, Long> tuning) {
    this.tuning = tuning;
    this.allowUnsafe = allowUnsafe;
    this.doubtsSizes = program.fickleSize().isPresent();
    program.definitions().forEach(globals::define);
  }

  Value evaluate(Term term, Environment environment) {
    out.spend();
    return switch (term) {
      case Term.Scalar scalar -> Value.of(Atom.of(scalar.constant()));
      case Term.Text text -> text(text.text());
      case Term.Variable variable -> variable(variable, environment);
      case Term.Hole hole -> out.at(term.span(), () -> hole(hole, environment));
      case Term.Product product -> product(product, environment);
      case Term.Array array -> out.at(term.span(), () -> array(array, environment));
      case Term.Range range -> out.at(term.span(), () -> indexing.range(range, environment));
      case Term.Constructor sum -> out.at(term.span(), () -> constructor(sum, environment));
      case Term.Select select -> out.at(term.span(), () -> indexing.select(select, environment));
      case Term.Update update -> out.at(term.span(), () -> indexing.update(update, environment));
      case Term.Apply apply -> out.at(term.span(), () -> apply(apply, environment));
      case Term.Negate negate ->
          Value.of(out.compute(Operator.NEGATE, atom(negate.operand(), environment)));
      case Term.Not not -> Value.of(out.not(atom(not.operand(), environment)));
      case Term.Lambda lambda -> functions.lambda(lambda, environment);
      case Term.Coerce coerce -> out.at(term.span(), () -> coerce(coerce, environment));
      case Term.If branch -> control.branch(branch, environment);
      case Term.Let let -> let(let, environment);
      case Term.Loop loop -> control.loop(loop, environment);
      case Term.Match match -> control.match(match, environment);
      case Term.Assert assertion -> out.at(term.span(), () -> assertion(assertion, environment));
      case Term.Attributed attributed ->
          out.at(term.span(), () -> attributed(attributed, environment));
      case Term.Measure measure -> {
        Value value = evaluate(measure.value(), environment);
        sizes.measure(measure.type(), value, environment);
        yield value;
      }
      case Term.Remember remember -> {
        Value value = evaluate(remember.value(), environment);
        environment.bind(remember.name(), value);
        yield value;
      }
    };
  }

  Atom atom(Term term, Environment environment) {
    return evaluate(term, environment).atom();
  }

  /** The context that holds under an attribute. */
  Context under(Context outer, Attribute attribute) {
    return outer.under(attribute, isTrusted(attribute));
  }

  private boolean isTrusted(Attribute attribute) {
    return allowUnsafe || attribute.span().source().isBuiltIn();
  }

  /** The place of a field in a record's {@link Value.Group}. */
  static int fieldPosition(Type record, String name) {
    return ((Type.Product) opened(record)).fields().headMap(name).size();
  }

  /** The tag of a constructor. Its payload is the next place in the sum's {@link Value.Group}. */
  static int tag(Type sum, String name) {
    return ((Type.Sum) opened(sum)).constructors().headMap(name).size();
  }

  static Type opened(Type type) {
    return type instanceof Type.Exists exists ? opened(exists.body()) : type;
  }

  private Value variable(Term.Variable variable, Environment environment) {
    if (variable.symbol().kind() == Symbol.Kind.INTRINSIC) {
      return intrinsics.named(
          variable.symbol().name(),
          position -> Sizes.layout(variable.types().get(position), environment));
    }
    return switch (environment.find(variable.symbol())) {
      case Environment.Bound bound -> bound.value();
      case Environment.Template template -> functions.instantiate(template, variable, environment);
      case Environment.TypeArgument _ ->
          throw new IllegalStateException(variable.symbol() + " is a type");
      case null -> throw new UnboundSize(out.site());
    };
  }

  private Value text(String text) {
    byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
    return Value.of(
        arrayOf(
            dev.jera.core.Type.of(Primitive.U8),
            Lists.tabulate(bytes.length, at -> Atom.of(Primitive.U8, bytes[at]))));
  }

  private Value hole(Term.Hole hole, Environment environment) {
    out.check(
        Emitter.FALSE,
        new Fault(Fault.Kind.ASSERTION, out.site(), "a hole was reached"),
        List.of());
    return sizes.zeros(Sizes.layout(hole.type(), environment));
  }

  private Value product(Term.Product product, Environment environment) {
    Map<String, Value> fields = new TreeMap<>(Type.Product.FIELD_ORDER);
    product.fields().forEach((name, field) -> fields.put(name, evaluate(field, environment)));
    return fields.isEmpty() ? Value.UNIT : Value.tuple(List.copyOf(fields.values()));
  }

  private Value array(Term.Array array, Environment environment) {
    if (array.elements().isEmpty()) {
      return sizes.uninitialised(Sizes.layout(array.type(), environment));
    }
    List<Value> elements = Lists.map(array.elements(), element -> evaluate(element, environment));
    List<List<Atom>> rows = Lists.map(elements, Value::leaves);
    List<Atom> first = rows.getFirst();
    return elements
        .getFirst()
        .with(
            Lists.tabulate(
                first.size(),
                leaf -> arrayOf(first.get(leaf).type(), Lists.map(rows, row -> row.get(leaf)))));
  }

  private Atom arrayOf(dev.jera.core.Type row, List<Atom> rows) {
    return out.let(
        "literal", row.arrayOf(List.of(Atom.of(rows.size()))), new Expression.ArrayOf(row, rows));
  }

  private Value constructor(Term.Constructor sum, Environment environment) {
    Value payload = Value.tuple(Lists.map(sum.payload(), part -> evaluate(part, environment)));
    int tag = tag(sum.type(), sum.name());
    Environment measured = environment.child();
    Lists.<Type, Value>pairwise(
        requireNonNull(((Type.Sum) opened(sum.type())).constructors().get(sum.name())),
        ((Value.Group) payload).parts(),
        (type, part) -> sizes.measure(type, part, measured));
    List<Layout> layouts = ((Layout.Group) Sizes.layout(sum.type(), measured)).parts();
    List<Value> payloads =
        Lists.tabulate(
            layouts.size() - 1,
            other -> other == tag ? payload : sizes.zeros(layouts.get(other + 1)));
    return new Value.Group(
        Lists.concat(List.of(Value.of(Atom.of(Primitive.I32, tag))), payloads), true);
  }

  private Value apply(Term.Apply apply, Environment environment) {
    Function<Term, Value> evaluate = argument -> evaluate(argument, environment);
    List<Value> arguments =
        apply.infix()
            ? Lists.map(apply.arguments(), evaluate)
            : Lists.<Term, Value>map(apply.arguments().reversed(), evaluate).reversed();
    return evaluate(apply.function(), environment).apply(arguments);
  }

  private Value coerce(Term.Coerce coerce, Environment environment) {
    Value value = evaluate(coerce.value(), environment);
    sizes.conform(
        coerce.type(),
        value,
        environment,
        Fault.Kind.SIZE,
        "an array of size {} cannot be coerced to size {}");
    return sizes.sharpen(coerce.type(), value, environment);
  }

  private Value let(Term.Let let, Environment environment) {
    for (Binding binding : let.bindings()) {
      switch (binding) {
        case Definition function -> environment.define(function);
        case Binding.Value(List<Symbol> named, Pattern pattern, Term term) -> {
          // Programs rely on upstream's dropping the assertions of a value that is thrown away.
          Context context =
              pattern instanceof Pattern.Wildcard
                  ? out.context().withoutAssertions()
                  : out.context();
          Value value = out.within(context, () -> evaluate(term, environment));
          patterns.bind(pattern, value, environment);
          if (!named.isEmpty()) {
            sizes.measure(pattern.type(), value, environment);
          }
        }
      }
    }
    return evaluate(let.body(), environment);
  }

  private Value assertion(Term.Assert assertion, Environment environment) {
    Span span = assertion.condition().span();
    String written =
        span.source()
            .text()
            .substring(span.start(), span.end())
            .replaceAll("\\s+", " ")
            .replace("{}", "{ }");
    out.require(
        atom(assertion.condition(), environment),
        Fault.Kind.ASSERTION,
        "the assertion is false: " + written);
    return evaluate(assertion.body(), environment);
  }

  private Value attributed(Term.Attributed attributed, Environment environment) {
    Attribute attribute = attributed.attribute();
    Value replacement =
        attribute.replacesValue() ? replacement(attribute, attributed.type(), environment) : null;
    if (replacement != null) {
      return replacement;
    }
    Value value =
        out.within(under(out.context(), attribute), () -> evaluate(attributed.body(), environment));
    return attribute.name().equals("opaque") ? intrinsics.opaque(value) : value;
  }

  /** The host's setting of a parameter or, if its sizes can be had, a blank value. */
  private @Nullable Value replacement(Attribute attribute, Type type, Environment environment) {
    if (attribute.name().equals("param")) {
      Long setting =
          attribute.arguments().size() == 1 && type.equals(Type.I64)
              ? tuning.get(attribute.arguments().getFirst().name())
              : null;
      return setting == null ? null : Value.of(Atom.of(setting));
    }
    Layout layout = Sizes.layout(type, environment);
    if (!layout.isData()
        || !Lists.flatMap(layout.slots(), Layout.Slot::shape).stream()
            .allMatch(sizes::isAvailable)) {
      return null;
    }
    return attribute.name().equals("scratch") && isTrusted(attribute)
        ? sizes.uninitialised(layout)
        : sizes.zeros(layout);
  }
}
