package dev.jera.elaborate;

import static java.util.Objects.requireNonNull;

import dev.jera.core.Atom;
import dev.jera.core.Body;
import dev.jera.core.Definition;
import dev.jera.core.Statement;
import dev.jera.core.Variable;
import dev.jera.elaborate.Layout.Size;
import dev.jera.scalar.Primitive;
import dev.jera.syntax.Attribute;
import dev.jera.typed.Pattern;
import dev.jera.typed.Symbol;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** Writes the core definitions of functions and constants, each once. See Note [Calls]. */
final class Specialiser {
  private final Evaluator evaluator;
  private final Emitter out;
  private final List<Definition> definitions = new ArrayList<>();
  private final Map<String, Integer> nameCounts = new HashMap<>();
  private final Map<Symbol, Value> constants = new HashMap<>();
  private final Map<Key, Instance> instances = new HashMap<>();

  /**
   * All that the code of a function depends on.
   *
   * @param types the type arguments, with each size that is passed replaced by zero
   * @param sizes the size parameters that are passed
   */
  private record Key(
      Symbol function,
      Environment captured,
      List<Layout> types,
      List<Symbol> sizes,
      List<Value> closures,
      Context context) {}

  Specialiser(Evaluator evaluator, Emitter out) {
    this.evaluator = evaluator;
    this.out = out;
  }

  /** Callees come before their callers, but for recursion. */
  List<Definition> definitions() {
    return definitions;
  }

  /** A name that no other definition has. No name in a program holds a dot. */
  String freshName(String name) {
    int count = nameCounts.merge(name, 1, Integer::sum);
    return count == 1 ? name : name + "." + count;
  }

  /** The value of a top-level constant, in variables that its own definition binds. */
  Value constant(dev.jera.typed.Definition constant) {
    if (!constants.containsKey(constant.symbol())) {
      Supplier<Value> value = () -> evaluator.functions.unfold(constant, evaluator.globals.child());
      List<Statement> statements =
          out.isolate(() -> constants.put(constant.symbol(), out.within(Context.DEFAULT, value)));
      if (!statements.isEmpty()) {
        definitions.add(
            new Definition(
                freshName(constant.symbol().name()),
                Definition.Kind.CONSTANT,
                List.of(),
                List.of(),
                new Body(statements, List.of())));
      }
    }
    return requireNonNull(constants.get(constant.symbol()));
  }

  /** Calls a function, given a frame that binds its type and size parameters. */
  Value call(Environment.Template template, Environment frame, List<Value> arguments) {
    List<Atom> passed = new ArrayList<>();
    List<Symbol> sizes = new ArrayList<>();
    for (Symbol size : template.definition().sizeParameters()) {
      if (frame.find(size) instanceof Environment.Bound(Value value)) {
        sizes.add(size);
        passed.add(value.atom());
      }
    }
    List<Layout> types = new ArrayList<>();
    for (Symbol type : template.definition().typeParameters()) {
      Layout layout = ((Environment.TypeArgument) requireNonNull(frame.find(type))).layout().get();
      types.add(layout.mapSizes(size -> pass(size, passed)));
    }
    var key =
        new Key(
            template.definition().symbol(),
            template.environment(),
            types,
            sizes,
            Value.tuple(arguments).staticParts(),
            out.context());
    Instance instance = instances.get(key);
    if (instance == null) {
      instance = new Instance(template.definition(), key, arguments);
      instances.put(key, instance);
      try {
        instance.define();
      } catch (UnboundSize abandoned) {
        instances.remove(key);
        throw abandoned;
      }
    }
    return instance.call(passed, arguments);
  }

  private Size pass(Size size, List<Atom> passed) {
    Atom atom = evaluator.sizes.force(size);
    if (atom == null) {
      return new Layout.Varying();
    }
    passed.add(atom);
    return new Layout.Known(Emitter.ZERO);
  }

  /** One specialisation of a function. */
  private final class Instance {
    private final dev.jera.typed.Definition source;
    private final String name;
    private final Environment frame;
    private final List<Variable> parameters = new ArrayList<>();
    private final List<Packing> packings = new ArrayList<>();
    private final Layout layout;

    /** From the result's type, until the body shows more. A recursive call settles it. */
    private Packing results;

    private boolean called;

    Instance(dev.jera.typed.Definition source, Key key, List<Value> arguments) {
      this.source = source;
      name = freshName(source.symbol().name());
      frame = key.captured().child();
      key.sizes().forEach(size -> frame.bind(size, Value.of(sizeParameter(size.name()))));
      for (int position = 0; position < key.types().size(); position++) {
        Layout type =
            key.types()
                .get(position)
                .mapSizes(
                    size ->
                        size instanceof Layout.Known
                            ? new Layout.Known(sizeParameter("size"))
                            : size);
        frame.bindType(source.typeParameters().get(position), () -> type);
      }
      Lists.pairwise(source.parameters(), arguments, this::declare);
      layout = Sizes.layout(source.body().type(), frame);
      results = byType("result", layout.slots());
    }

    private Variable sizeParameter(String size) {
      parameters.add(new Variable(size, Primitive.I64));
      return parameters.getLast();
    }

    private void declare(Pattern pattern, Value argument) {
      Packing packing = byType(Patterns.name(pattern), Sizes.layout(pattern.type(), frame).slots());
      packings.add(packing);
      parameters.addAll(packing.variables());
      out.isolate(
          () -> evaluator.functions.receive(pattern, argument.with(packing.leaves()), frame));
    }

    private Packing byType(String variableName, List<Layout.Slot> slots) {
      return new Packing(
          variableName,
          slots,
          place -> Packing.fixedOr(evaluator.sizes.known(place.inSlots(slots)), place));
    }

    void define() {
      List<Atom> leaves = new ArrayList<>();
      List<Statement> statements =
          out.isolate(
              () -> {
                parameters.forEach(parameter -> parameter.shape().forEach(out::assumeSize));
                leaves.addAll(evaluator.functions.unfold(source, frame).leaves());
              });
      if (!called) {
        results = byBody(statements, leaves, results);
      }
      definitions.add(
          new Definition(
              name,
              kind(),
              parameters,
              results.variables(),
              new Body(statements, results.pack(leaves))));
    }

    private Packing byBody(List<Statement> statements, List<Atom> leaves, Packing declared) {
      Set<Atom> inner = new HashSet<>(declared.variables());
      statements.forEach(statement -> inner.addAll(statement.results()));
      return new Packing(
          "result",
          layout.slots(),
          place -> {
            Atom size =
                inner.contains(place.in(declared.leaves()))
                    ? place.in(leaves)
                    : place.in(declared.leaves());
            return inner.contains(size) ? new Packing.Open(size) : new Packing.Fixed(size);
          });
    }

    private Definition.Kind kind() {
      List<String> attributes = Lists.map(source.attributes(), Attribute::name);
      if (attributes.contains("noinline")) {
        return Definition.Kind.NEVER_INLINE;
      }
      return attributes.contains("inline")
          ? Definition.Kind.ALWAYS_INLINE
          : Definition.Kind.ORDINARY;
    }

    Value call(List<Atom> sizes, List<Value> arguments) {
      called = true;
      List<Atom> passed = new ArrayList<>(sizes);
      Lists.<Packing, Value>pairwise(
          packings,
          arguments,
          (packing, argument) -> passed.addAll(packing.pack(argument.leaves())));
      return layout.around(
          results.unpack(out.call(name, parameters, results.variables(), passed)).iterator());
    }
  }
}
