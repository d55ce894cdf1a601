package dev.jera.check;

import dev.jera.check.Aliases.Memory;
import dev.jera.check.Aliases.Owner;
import dev.jera.diagnostic.Diagnostic;
import dev.jera.diagnostic.Diagnostic.Kind;
import dev.jera.diagnostic.Rejection;
import dev.jera.diagnostic.Span;
import dev.jera.typed.Binding;
import dev.jera.typed.Definition;
import dev.jera.typed.Pattern;
import dev.jera.typed.Selector;
import dev.jera.typed.Symbol;
import dev.jera.typed.Term;
import dev.jera.typed.Type;
import dev.jera.typed.Uniqueness;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Checks that nothing is used after it is consumed, so that updates can be made in place. It
 * follows the order of evaluation, and finds the {@link Aliases} of each of a value's {@link
 * Leaves}.
 *
 * <p>Note [Abstract constants]. The language treats a constant of an abstract type, such as a
 * module's zero, as if it were a scalar: a function may return it, and it may be consumed. If it is
 * really an array, the pass that inserts copies protects it.
 */
final class Consumption {
  final Ledger ledger = new Ledger();
  final Leaves leaves = new Leaves();
  private final Map<Symbol, List<Aliases>> variables = new HashMap<>();
  private final FunctionConsumption functions = new FunctionConsumption(this);
  private final CallConsumption calls;
  private final Map<Symbol, Member.Value> used;

  /** The map says how each value that is used is declared. */
  Consumption(Map<Symbol, Member.Value> used) {
    this.used = used;
    this.calls = new CallConsumption(this, used);
  }

  /** New memory for a parameter, which may be consumed where it is marked or is {@code owned}. */
  List<Aliases> parameter(Pattern pattern, Predicate<Symbol> owned) {
    List<Aliases> result = fresh(pattern.type());
    forEachBinder(
        pattern,
        result,
        (binder, own) -> {
          Symbol symbol = binder instanceof Pattern.Variable variable ? variable.symbol() : null;
          List<Boolean> marked = leaves.marked(binder.type(), marks(binder));
          for (int i = 0; i < own.size(); i++) {
            Owner owner =
                marked.get(i) || (symbol != null && owned.test(symbol))
                    ? Owner.MAKER
                    : Owner.CALLER;
            own.set(
                i,
                Aliases.of(
                    List.of(
                        ledger.allocate(
                            "`" + (symbol == null ? "_" : symbol) + "`", binder.span(), owner))));
          }
        });
    return result;
  }

  static Uniqueness marks(Pattern binder) {
    return binder instanceof Pattern.Variable variable
        ? variable.consumed()
        : ((Pattern.Wildcard) binder).consumed();
  }

  /** Visits the variables and wildcards of a pattern, each with a view of its entries. */
  <T> void forEachBinder(Pattern pattern, List<T> entries, BiConsumer<Pattern, List<T>> action) {
    switch (pattern) {
      case Pattern.Variable _, Pattern.Wildcard _ -> action.accept(pattern, entries);
      case Pattern.Scalar _ -> {}
      case Pattern.Product product ->
          product
              .fields()
              .forEach(
                  (name, field) ->
                      forEachBinder(field, leaves.field(entries, product.type(), name), action));
      case Pattern.Constructor constructor -> {
        for (int i = 0; i < constructor.payload().size(); i++) {
          forEachBinder(
              constructor.payload().get(i),
              leaves.payload(entries, constructor.type(), constructor.name(), i),
              action);
        }
      }
    }
  }

  void bind(Pattern pattern, List<Aliases> value) {
    forEachBinder(
        pattern,
        value,
        (binder, own) -> {
          if (binder instanceof Pattern.Variable variable) {
            variables.put(
                variable.symbol(),
                Lists.map(
                    own, leaf -> leaf.memory().isEmpty() ? named(variable.symbol(), leaf) : leaf));
          }
        });
  }

  /** A leaf that nothing else reaches is known by its first name from now on. */
  private Aliases named(Symbol name, Aliases leaf) {
    return new Aliases(
        new LinkedHashSet<>(List.of(ledger.allocate("`" + name + "`", name.span(), Owner.MAKER))),
        leaf.closure());
  }

  static Rejection refusal(Span span, String message, Memory memory) {
    return new Rejection(
        new Diagnostic(Kind.CONSUMPTION, span, message)
            .note(memory.span, memory.name + " comes from here")
            .hint(Ledger.COPY));
  }

  List<Aliases> visit(Term term) {
    return switch (term) {
      case Term.Variable _, Term.Select _ -> {
        List<Aliases> value = place(term);
        ledger.read(term.span(), value);
        yield value;
      }
      case Term.Product it -> {
        List<Aliases> result = fresh(it.type());
        it.fields()
            .forEach(
                (name, field) ->
                    Collections.copy(leaves.field(result, it.type(), name), visit(field)));
        it.fields()
            .forEach(
                (name, field) -> ledger.read(field.span(), leaves.field(result, it.type(), name)));
        yield result;
      }
      case Term.Constructor it -> {
        List<Aliases> result = fresh(it.type());
        for (int i = 0; i < it.payload().size(); i++) {
          Collections.copy(
              leaves.payload(result, it.type(), it.name(), i), visit(it.payload().get(i)));
        }
        ledger.read(it.span(), result);
        yield result;
      }
      case Term.Update it -> update(it);
      case Term.Apply it -> calls.check(it);
      case Term.Lambda it -> List.of(functions.function(it.parameters(), it.body(), it.fresh()));
      case Term.If it -> {
        visit(it.condition());
        yield branches(it, List.of(() -> visit(it.whenTrue()), () -> visit(it.whenFalse())));
      }
      case Term.Match it -> {
        List<Aliases> scrutinee = visit(it.scrutinee());
        yield branches(
            it,
            Lists.map(
                it.cases(),
                one ->
                    () -> {
                      bind(one.pattern(), scrutinee);
                      return visit(one.body());
                    }));
      }
      case Term.Let it -> {
        it.bindings().forEach(this::binding);
        yield visit(it.body());
      }
      case Term.Loop it -> new LoopConsumption(this, it).check();
      case Term.Coerce _, Term.Assert _, Term.Attributed _, Term.Measure _, Term.Remember _ ->
          Lists.map(Operands.of(term), this::visit).getLast();
      case Term.Scalar _,
          Term.Text _,
          Term.Hole _,
          Term.Array _,
          Term.Range _,
          Term.Negate _,
          Term.Not _ -> {
        List<Term> operands = Operands.of(term);
        Lists.<Term, List<Aliases>>pairwise(
            operands,
            Lists.map(operands, this::visit),
            (operand, value) -> ledger.read(operand.span(), value));
        yield fresh(term.type());
      }
    };
  }

  /** Like {@link #visit}, but a variable is not yet read, since only some fields may be wanted. */
  private List<Aliases> place(Term term) {
    if (term instanceof Term.Variable variable) {
      return variable(variable);
    }
    if (!(term instanceof Term.Select select)) {
      return visit(term);
    }
    if (select.selector() instanceof Selector.Field field) {
      return leaves.field(place(select.target()), select.target().type(), field.name());
    }
    List<Aliases> array = visit(select.target());
    Operands.of(select.selector()).forEach(this::visit);
    ledger.read(select.target().span(), array);
    return spread(select.type(), Aliases.union(array));
  }

  private List<Aliases> variable(Term.Variable variable) {
    Symbol symbol = variable.symbol();
    List<Aliases> known = variables.get(symbol);
    if (known != null) {
      return known.size() == leaves.count(variable.type())
          ? known
          : spread(variable.type(), Aliases.union(known));
    }
    Member.Value declared = used.get(symbol);

    if (declared == null) {
      return spread(variable.type(), Aliases.NONE);
    }
    return Lists.map(
        declared.sharedLeaves(variable.type()),
        isShared ->
            isShared
                ? Aliases.of(
                    List.of(ledger.allocate("`" + symbol + "`", symbol.span(), Owner.PROGRAM)))
                : Aliases.NONE);
  }

  private void binding(Binding binding) {
    switch (binding) {
      case Binding.Value value -> bind(value.pattern(), operand(value.value()));
      case Definition local ->
          variables.put(
              local.symbol(),
              local.parameters().isEmpty()
                  ? List.of(functions.function(List.of(), local.body(), Uniqueness.NONE))
                  : List.of(functions.function(local.parameters(), local.body(), local.fresh())));
    }
  }

  /** A value that is bound or passed on. A function could repeat what consumed in making it. */
  List<Aliases> operand(Term term) {
    int before = ledger.position();
    List<Aliases> value = visit(term);
    if (ledger.position() > before && Types.holds(term.type(), Type.Function.class::isInstance)) {
      Map.Entry<Memory, Span> first = ledger.undo(before).entrySet().iterator().next();
      throw new Rejection(
          new Diagnostic(
                  Kind.CONSUMPTION,
                  term.span(),
                  "this expression gives a function, so it must not consume anything")
              .note(first.getValue(), "it consumes " + first.getKey().name + " here")
              .hint("give the function all its arguments at once, or consume a `copy`"));
    }
    return value;
  }

  /** Consumes the marked leaves of a value, and gives the others. */
  List<Aliases> consume(Term term, List<Aliases> value, List<Boolean> marked) {
    var others = new ArrayList<Aliases>();
    for (int i = 0; i < value.size(); i++) {
      if (!marked.get(i)) {
        others.add(value.get(i));
        continue;
      }
      Memory shared = Aliases.sharedWithOthers(value, i);
      if (shared != null) {
        throw refusal(
            term.span(),
            "a part of this is consumed, but may share memory with another part",
            shared);
      }
      ledger.consume(term.span(), value.get(i));
    }
    return others;
  }

  private List<Aliases> update(Term.Update update) {
    update.path().forEach(step -> Operands.of(step).forEach(this::visit));
    List<Aliases> value = visit(update.value());
    List<Aliases> result = new ArrayList<>(place(update.target()));
    ledger.read(update.value().span(), value);
    List<Aliases> part = result;
    Type type = update.target().type();
    for (Selector step : update.path()) {
      if (step instanceof Selector.Field field) {
        part = leaves.field(part, type, field.name());
        type =
            Objects.requireNonNull(((Type.Product) Types.unwrap(type)).fields().get(field.name()));
        continue;
      }
      Aliases array = part.getFirst();
      for (Memory memory : Aliases.union(value).memory()) {
        if (array.memory().contains(memory)) {
          throw refusal(
              update.value().span(),
              "the new value may share memory with the array that it is written into",
              memory);
        }
      }
      ledger.consume(update.target().span(), array);
      value = List.of(Aliases.NONE);
      break;
    }
    Collections.copy(part, value);
    ledger.read(update.target().span(), result);
    return result;
  }

  private List<Aliases> branches(Term whole, List<Supplier<List<Aliases>>> branches) {
    int before = ledger.position();
    var consumed = new LinkedHashMap<Memory, Span>();
    var results = new ArrayList<List<Aliases>>();
    for (Supplier<List<Aliases>> branch : branches) {
      results.add(branch.get());
      consumed.putAll(ledger.undo(before));
    }
    consumed.forEach(ledger::markConsumed);
    // What one branch consumes and another returns lives on only in the result.
    var heirs = new HashMap<Memory, Memory>();
    return Lists.tabulate(
        leaves.count(whole.type()),
        i ->
            Aliases.of(
                Lists.map(
                    Aliases.union(Lists.map(results, result -> result.get(i))).memory(),
                    memory ->
                        consumed.containsKey(memory)
                            ? heirs.computeIfAbsent(
                                memory,
                                _ ->
                                    ledger.allocate(
                                        "the result of a branch", whole.span(), Owner.MAKER))
                            : memory)));
  }

  private List<Aliases> fresh(Type type) {
    return new ArrayList<>(spread(type, Aliases.NONE));
  }

  List<Aliases> spread(Type type, Aliases aliases) {
    return Collections.nCopies(leaves.count(type), aliases);
  }
}
