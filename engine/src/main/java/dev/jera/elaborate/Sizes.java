package dev.jera.elaborate;

import dev.jera.core.Atom;
import dev.jera.core.Statement;
import dev.jera.core.Subscript;
import dev.jera.core.Variable;
import dev.jera.diagnostic.Fault;
import dev.jera.elaborate.Layout.Size;
import dev.jera.scalar.Primitive;
import dev.jera.typed.Symbol;
import dev.jera.typed.Term;
import dev.jera.typed.Type;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Relates the sizes in types to the shapes of values. See Note [Sizes at run time]. */
final class Sizes {
  private static final Size VARYING = new Layout.Varying();

  private final Evaluator evaluator;
  private final Emitter out;

  Sizes(Evaluator evaluator, Emitter out) {
    this.evaluator = evaluator;
    this.out = out;
  }

  static Layout layout(Type type, Environment environment) {
    return layout(type, environment, List.of(), List.of());
  }

  private static Layout layout(
      Type type, Environment environment, List<Size> outer, List<Symbol> hidden) {
    Function<Type, Layout> part = inner -> layout(inner, environment, outer, hidden);
    return switch (type) {
      case Type.Scalar scalar -> new Layout.Slot(scalar.primitive(), outer);
      case Type.Array array -> {
        boolean varies =
            array.size() instanceof Term.Variable name && hidden.contains(name.symbol());
        Size size = varies ? VARYING : new Layout.Pending(array.size(), environment);
        yield layout(array.row(), environment, Lists.concat(outer, List.of(size)), hidden);
      }
      case Type.Product product ->
          product.fields().isEmpty()
              ? new Layout.Slot(Primitive.BOOL, outer)
              : new Layout.Group(Lists.map(product.fields().values(), part), false);
      case Type.Sum sum -> {
        List<Layout> payloads =
            Lists.map(
                sum.constructors().values(),
                payload -> new Layout.Group(Lists.map(payload, part), false));
        yield new Layout.Group(
            Lists.concat(List.of(new Layout.Slot(Primitive.I32, outer)), payloads), true);
      }
      case Type.Function function ->
          new Layout.Closure(part.apply(function.result()).mapSizes(_ -> VARYING));
      case Type.Named named ->
          environment.find(named.symbol()) instanceof Environment.TypeArgument argument
              ? argument.layout().get().mapShapes(shape -> Lists.concat(outer, shape))
              : new Layout.Accumulator();
      case Type.Exists exists ->
          layout(exists.body(), environment, outer, Lists.concat(hidden, exists.sizes()));
    };
  }

  /** The size, if it takes no computing. */
  @Nullable Atom known(Size size) {
    boolean computed = size instanceof Layout.Pending(Term term, _) && !isPlain(term);
    return computed ? null : force(size);
  }

  private static boolean isPlain(Term size) {
    return size instanceof Term.Scalar
        || (size instanceof Term.Variable name && name.types().isEmpty() && name.sizes().isEmpty());
  }

  /** Computes the size here, if everything that it mentions has a value. */
  @Nullable Atom force(Size size) {
    List<Atom> result = new ArrayList<>();
    List<Statement> statements = attempt(size, result);
    if (result.isEmpty()) {
      return null;
    }
    statements.forEach(out::emit);
    return result.getFirst();
  }

  /** Whether {@link #force} would succeed. */
  boolean isAvailable(Size size) {
    List<Atom> result = new ArrayList<>();
    attempt(size, result);
    return !result.isEmpty();
  }

  private List<Statement> attempt(Size size, List<Atom> result) {
    return out.scope(
        () -> {
          switch (size) {
            case Layout.Known(Atom atom) -> result.add(atom);
            case Layout.Varying _ -> {}
            case Layout.Pending(Term term, Environment environment) -> {
              try {
                result.add(evaluator.evaluate(term, environment.child()).atom());
              } catch (UnboundSize _) {
                // The empty result tells the caller.
              }
            }
          }
        });
  }

  /** Gives each size and type parameter that has no value yet the one that it has in this value. */
  void measure(Type type, Value value, Environment environment) {
    new Measurer(environment).walk(type, value, 0, List.of());
  }

  /** Checks an argument against the sizes that have values. See Note [Fickle sizes]. */
  void confirm(Type type, Value value, Environment environment) {
    new Confirmer(environment).walk(type, value, 0, List.of());
  }

  /** Checks the value against every size in the type, and reports a difference with both sizes. */
  void conform(Type type, Value value, Environment environment, Fault.Kind kind, String template) {
    measure(type, value, environment);
    new Conformer(environment, kind, template).walk(type, value, 0, List.of());
  }

  /** The value under the literal sizes of its type, which lets later passes unroll and allocate. */
  Value sharpen(Type type, Value value, Environment environment) {
    Iterator<Layout.Slot> slots = layout(type, environment).slots().iterator();
    return value.map(
        leaf -> {
          List<Atom> shape =
              Lists.zip(
                  slots.next().shape(),
                  leaf.type().shape(),
                  (size, actual) -> known(size) instanceof Atom.Literal literal ? literal : actual);
          return shape.equals(leaf.type().shape())
              ? leaf
              : out.slice((Variable) leaf, Lists.map(shape, Subscript::whole));
        });
  }

  /** A value whose contents do not matter. A size that nothing decides is zero. */
  Value zeros(Layout layout) {
    return fill(layout, out::zeros);
  }

  /** A value whose arrays hold whatever their memory held. */
  Value uninitialised(Layout layout) {
    return fill(
        layout,
        (primitive, shape) ->
            shape.isEmpty()
                ? Atom.of(primitive, 0)
                : out.blank(new dev.jera.core.Type(primitive, shape)));
  }

  private Value fill(Layout layout, BiFunction<Primitive, List<Atom>, Atom> leaf) {
    return switch (layout) {
      case Layout.Slot slot ->
          Value.of(
              leaf.apply(
                  slot.primitive(),
                  Lists.map(
                      slot.shape(),
                      size ->
                          out.requireSize(Objects.requireNonNullElse(force(size), Emitter.ZERO)))));
      case Layout.Group group ->
          new Value.Group(Lists.map(group.parts(), part -> fill(part, leaf)), group.tagged());
      case Layout.Closure function -> new Value.Closure(1, _ -> zeros(function.result()));
      case Layout.Accumulator _ -> throw out.reject("an accumulator cannot be made from nothing");
    };
  }

  /** Walks a type beside a value that lies under a number of array dimensions. */
  private abstract static class Matcher {
    final Environment environment;

    Matcher(Environment environment) {
      this.environment = environment;
    }

    abstract void dimension(Term size, Value value, int depth, List<Symbol> hidden);

    void parameter(Symbol name, Value value, int depth) {}

    void existential(Type.Exists exists, Value value, int depth, List<Symbol> hidden) {
      walk(exists.body(), value, depth, Lists.concat(hidden, exists.sizes()));
    }

    void sum(Type.Sum sum, Value value, int depth, List<Symbol> hidden) {
      int position = 1;
      for (List<Type> payload : sum.constructors().values()) {
        walkParts(payload, value.part(position++), depth, hidden);
      }
    }

    final void walk(Type type, Value value, int depth, List<Symbol> hidden) {
      switch (type) {
        case Type.Scalar _, Type.Function _ -> {}
        case Type.Array array -> {
          dimension(array.size(), value, depth, hidden);
          walk(array.row(), value, depth + 1, hidden);
        }
        case Type.Product product -> walkParts(product.fields().values(), value, depth, hidden);
        case Type.Sum sum -> sum(sum, value, depth, hidden);
        case Type.Named named -> parameter(named.symbol(), value, depth);
        case Type.Exists exists -> existential(exists, value, depth, hidden);
      }
    }

    private void walkParts(Collection<Type> types, Value group, int depth, List<Symbol> hidden) {
      int position = 0;
      for (Type type : types) {
        walk(type, group.part(position++), depth, hidden);
      }
    }
  }

  private final class Measurer extends Matcher {
    Measurer(Environment environment) {
      super(environment);
    }

    @Override
    void dimension(Term size, Value value, int depth, List<Symbol> hidden) {
      if (size instanceof Term.Variable name
          && !hidden.contains(name.symbol())
          && environment.find(name.symbol()) == null) {
        Atom actual = value.leaves().getFirst().type().shape().get(depth);
        out.assumeSize(actual);
        environment.bind(name.symbol(), Value.of(actual));
      }
    }

    @Override
    void parameter(Symbol name, Value value, int depth) {
      if (environment.find(name) instanceof Environment.TypeArgument argument) {
        environment.bindType(name, () -> refine(argument.layout().get(), value, depth));
      }
    }

    private static Layout refine(Layout layout, Value value, int depth) {
      Iterator<Atom> leaves = value.leaves().iterator();
      return layout.mapShapes(
          shape ->
              Lists.zip(
                  shape,
                  Lists.drop(leaves.next().type().shape(), depth),
                  (size, actual) ->
                      size instanceof Layout.Pending ? new Layout.Known(actual) : size));
    }
  }

  private final class Confirmer extends Matcher {
    Confirmer(Environment environment) {
      super(environment);
    }

    @Override
    void dimension(Term size, Value value, int depth, List<Symbol> hidden) {
      if (size instanceof Term.Variable name
          && !hidden.contains(name.symbol())
          && environment.find(name.symbol()) instanceof Environment.Bound(Value bound)) {
        Atom actual = value.leaves().getFirst().type().shape().get(depth);
        out.require(
            out.equal(bound.atom(), actual), Fault.Kind.SIZE, Claims.MESSAGE, bound.atom(), actual);
      }
    }

    /**
     * Payloads that are not in use may have any size. The others are checked where they go next.
     */
    @Override
    void sum(Type.Sum sum, Value value, int depth, List<Symbol> hidden) {}
  }

  private final class Conformer extends Matcher {
    private final Fault.Kind kind;
    private final String template;

    Conformer(Environment environment, Fault.Kind kind, String template) {
      super(environment);
      this.kind = kind;
      this.template = template;
    }

    @Override
    void dimension(Term size, Value value, int depth, List<Symbol> hidden) {
      Atom expected = evaluator.evaluate(size, environment.child()).atom();
      for (Atom actual :
          new LinkedHashSet<Atom>(
              Lists.map(value.leaves(), leaf -> leaf.type().shape().get(depth)))) {
        out.require(out.equal(actual, expected), kind, template, actual, expected);
      }
    }

    @Override
    void existential(Type.Exists exists, Value value, int depth, List<Symbol> hidden) {
      Environment opened = environment.child();
      new Measurer(opened).walk(exists.body(), value, depth, hidden);
      new Conformer(opened, kind, template).walk(exists.body(), value, depth, hidden);
    }
  }
}
