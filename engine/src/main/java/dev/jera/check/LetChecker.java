package dev.jera.check;

import dev.jera.diagnostic.Span;
import dev.jera.scalar.Primitive;
import dev.jera.syntax.Expression;
import dev.jera.typed.Binding;
import dev.jera.typed.Pattern;
import dev.jera.typed.Symbol;
import dev.jera.typed.Term;
import dev.jera.typed.Type;
import dev.jera.typed.Uniqueness;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Checks a run of {@code let}s, and takes the names that it binds out of its type. */
final class LetChecker {
  /** A size that needs more names replaced by their definitions than this becomes unknown. */
  private static final int MOST_EXPANSIONS = 64;

  private final Inference inference;

  LetChecker(Inference inference) {
    this.inference = inference;
  }

  Term check(Expression.Let let, Scope outer) {
    int mark = inference.variables.mark();
    Scope scope = outer.nested();
    List<Binding> bindings =
        Lists.map(
            let.bindings(),
            binding ->
                switch (binding) {
                  case dev.jera.syntax.Binding.Value value -> value(value, scope);
                  case dev.jera.syntax.Binding.Definition definition ->
                      inference.functions.local(definition, scope);
                });
    return close(let.span(), bindings, inference.expressions.check(let.body(), scope), mark);
  }

  private Binding value(dev.jera.syntax.Binding.Value binding, Scope scope) {
    Term value = inference.expressions.check(binding.value(), scope);
    var names = new Names("variable");
    if (binding.sizes().isEmpty()) {
      return define(inference.patterns.bind(binding.pattern(), value.type(), scope, names), value);
    }
    List<Symbol> sizes = inference.types.parameters(binding.sizes(), scope, names);
    Pattern pattern = inference.patterns.bind(binding.pattern(), null, scope, names);
    List<Term> found =
        Lists.map(sizes, size -> inference.variables.size(size.span(), "the size `" + size + "`"));
    inference.expect(
        pattern.span(),
        "the value for this pattern",
        Substitution.sizes(sizes, found, pattern.type()),
        value.type());
    sizes.forEach(
        size -> TypeResolver.requireWitness(pattern.type(), size, "the size `" + size + "`"));

    return new Binding.Value(sizes, pattern, value);
  }

  /** A binding whose value takes the place of its name in sizes, once the name is out of scope. */
  static Binding define(Pattern pattern, Term value) {
    if (pattern instanceof Pattern.Variable variable
        && variable.symbol() instanceof Binder.Local local) {
      local.definition = value;
    }
    return new Binding.Value(List.of(), pattern, value);
  }

  /** The {@code let} whose bindings were made after a mark. */
  Term close(Span span, List<Binding> bindings, Term body, int mark) {
    Predicate<Symbol> local =
        symbol -> symbol instanceof Binder.Local && Binder.bornAfter(symbol, mark);
    if (FreeSymbols.of(body.type()).stream().noneMatch(local)) {
      return new Term.Let(span, bindings, body, body.type());
    }
    var unknown = new ArrayList<Symbol>();
    Type type =
        Existentials.replaceDimensions(
            new Expansion(local).type(body.type()),
            Existentials.mentioning(local),
            size ->
                inference.unknown(
                    size.span(),
                    "the value of " + TypePrinter.quote(size) + ", which is out of scope",
                    unknown));
    // What no array has as a dimension is kept under a name that outlives the `let`.
    var all = new ArrayList<>(bindings);
    type =
        new Substitution() {
          @Override
          protected Term variable(Term.Variable variable) {
            if (local.test(variable.symbol())
                && !names.containsKey(variable.symbol())
                && FreeSymbols.of(body.type()).contains(variable.symbol())) {
              Symbol name =
                  inference.variables.unknown(
                      variable.symbol().span(),
                      "the value of `" + variable.symbol() + "`, which is out of scope");
              names.put(variable.symbol(), name);
              all.add(
                  new Binding.Value(
                      List.of(),
                      new Pattern.Wildcard(span, variable.type(), Uniqueness.NONE),
                      new Term.Remember(variable, name)));
            }
            return super.variable(variable);
          }
        }.type(type);
    return Inference.measured(new Term.Let(span, all, body, type), unknown);
  }

  /** Replaces local names of type {@code i64} by their definitions. */
  private static final class Expansion extends Substitution {
    private final Predicate<Symbol> local;
    private int budget = MOST_EXPANSIONS;

    Expansion(Predicate<Symbol> local) {
      this.local = local;
    }

    @Override
    protected Term variable(Term.Variable variable) {
      if (variable.symbol() instanceof Binder.Local name
          && local.test(name)
          && !values.containsKey(name)
          && name.definition != null
          && Types.is(variable.type(), Primitive.I64)
          && Sizes.isExpressible(name.definition)
          && budget-- > 0) {
        Term expanded = term(name.definition);
        values.put(name, Sizes.isExpressible(expanded) ? expanded : variable);
      }
      return super.variable(variable);
    }
  }
}
