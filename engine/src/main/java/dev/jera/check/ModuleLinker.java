package dev.jera.check;

import dev.jera.diagnostic.Diagnostic;
import dev.jera.diagnostic.Rejection;
import dev.jera.diagnostic.Span;
import dev.jera.typed.Definition;
import dev.jera.typed.Symbol;
import dev.jera.typed.Type;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Removes modules. Running the steps binds each global symbol in an environment, of which every
 * application of a parametric module has its own. Only what is then asked for is copied.
 */
final class ModuleLinker {
  private static final int MOST_STEPS = 250_000;

  /** What a symbol is bound to, with the environment that gives meaning to the symbols in that. */
  private sealed interface Meaning {}

  /** A definition in one environment. Its rank is above those of all that it mentions. */
  private record Instance(Definition definition, Environment environment, int rank)
      implements Meaning {}

  private record Revealed(Abbreviation definition, Environment environment) implements Meaning {}

  private record Closure(List<Step> body, Environment environment) implements Meaning {}

  /** Is not changed once its steps have run. */
  static final class Environment {
    private final @Nullable Environment outer;
    private final Map<Symbol, Meaning> own = new HashMap<>();

    /** How many steps there have been in all when its steps have run. */
    private int ranks;

    private Environment(@Nullable Environment outer, int ranks) {
      this.outer = outer;
      this.ranks = ranks;
    }

    private Meaning find(Symbol symbol) {
      Meaning meaning = own.get(symbol);
      return meaning != null ? meaning : Objects.requireNonNull(outer, symbol.name()).find(symbol);
    }

    private void run(List<Step> steps) {
      for (Step step : steps) {
        requireFew(++ranks, Span.NONE);
        switch (step) {
          case Step.Define it ->
              own.put(it.definition().symbol(), new Instance(it.definition(), this, ranks));
          case Step.Alias it -> own.put(it.symbol(), find(it.target()));
          case Step.Reveal it -> own.put(it.symbol(), new Revealed(it.definition(), this));
          case Step.Abstract it -> own.put(it.symbol(), new Closure(it.body(), this));
          case Step.Apply it -> apply(it);
        }
      }
    }

    private void apply(Step.Apply apply) {
      var functor = (Closure) find(apply.functor());
      Environment argument = ModuleLinker.run(apply.argument(), this);
      var body = new Environment(functor.environment, argument.ranks);
      body.own.putAll(argument.own);
      body.run(functor.body);
      ranks = body.ranks;
      apply
          .results()
          .forEach(
              (inner, result) -> {
                // A specification that a later one shadows is never bound, nor mentioned.
                Meaning meaning = body.own.get(inner);
                if (meaning != null) {
                  own.put(result, meaning);
                }
              });
    }
  }

  private final Environment root;
  private final Map<Instance, Symbol> symbols = new IdentityHashMap<>();
  private final Deque<Instance> pending = new ArrayDeque<>();
  private final Map<Environment, Copier> copiers = new IdentityHashMap<>();

  private @Nullable Span fickleSize;

  ModuleLinker(Environment root) {
    this.root = root;
  }

  static Environment run(List<Step> steps, @Nullable Environment outer) {
    var environment = new Environment(outer, outer == null ? 0 : outer.ranks);
    environment.run(steps);
    return environment;
  }

  /** Each application of a parametric module copies its declarations. */
  static void requireFew(int declarations, Span span) {
    if (declarations > MOST_STEPS) {
      throw new Rejection(
          Diagnostic.Kind.LIMIT,
          span,
          "the program's modules expand to more than " + MOST_STEPS + " declarations");
    }
  }

  /** Asks for a global, and gives the symbol that it has in the linked program. */
  Symbol reach(Symbol symbol) {
    return copier(root).reach(symbol);
  }

  /** A type with what its abstract types stand for. */
  Type reveal(Type type) {
    return copier(root).type(type);
  }

  /** All that has been asked for and all that it mentions, each after what it mentions. */
  List<Definition> definitions() {
    var definitions = new TreeMap<Integer, Definition>();
    while (!pending.isEmpty()) {
      Instance instance = pending.remove();
      definitions.put(
          instance.rank,
          copier(instance.environment)
              .definition(Objects.requireNonNull(symbols.get(instance)), instance.definition));
    }
    return List.copyOf(definitions.values());
  }

  /** Where a size among the definitions is not sure to have one value, if any is not. */
  Optional<Span> fickleSize() {
    return Optional.ofNullable(fickleSize);
  }

  private Copier copier(Environment environment) {
    return copiers.computeIfAbsent(environment, Copier::new);
  }

  private final class Copier extends Finisher {
    private final Environment environment;

    Copier(Environment environment) {
      this.environment = environment;
    }

    Symbol reach(Symbol symbol) {
      return symbols.computeIfAbsent(
          (Instance) environment.find(symbol),
          instance -> {
            pending.add(instance);
            Symbol original = instance.definition.symbol();
            return new Symbol(original.name(), Symbol.Kind.GLOBAL, original.span());
          });
    }

    @Override
    public Type type(Type type) {
      Type copy = super.type(type);
      if (fickleSize == null && copy instanceof Type.Array array && !Sizes.isSteady(array.size())) {
        fickleSize = array.size().span();
      }
      return copy;
    }

    @Override
    Symbol rename(Symbol symbol) {
      return symbol.kind() == Symbol.Kind.GLOBAL ? reach(symbol) : symbol;
    }

    @Override
    protected Type named(Type.Named named) {
      if (named.symbol().kind() != Symbol.Kind.GLOBAL) {
        return named;
      }
      var revealed = (Revealed) environment.find(named.symbol());
      return revealed
          .definition
          .rewrite(copier(revealed.environment))
          .apply(named.types(), named.sizes());
    }
  }
}
