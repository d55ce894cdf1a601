package dev.jera.check;

import dev.jera.diagnostic.Diagnostic;
import dev.jera.diagnostic.Diagnostic.Kind;
import dev.jera.diagnostic.Span;
import dev.jera.syntax.Lifting;
import dev.jera.typed.Symbol;
import dev.jera.typed.Term;
import dev.jera.typed.Type;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/**
 * One attempt to infer the types in one declaration: the state that its parts share.
 *
 * <p>Note [Second attempts]. Types and sizes are inferred together, in one pass. A few rules (for
 * loops, branches, ranges, record updates, local and recursive functions) are more generous when
 * the structure of a type is known than when it is still a variable. They then record a doubt. If
 * the attempt fails, or a doubt turns out to matter, the declaration is checked again with the
 * structure that was found as seeds. After a failure, a pass that ignores sizes finds the seeds.
 */
final class Inference {
  final Variables variables = new Variables();
  final Unifier unifier;
  final List<Diagnostic> warnings = new ArrayList<>();

  /** The variables that draw a warning if they are never used. */
  final List<Binder.Local> locals = new ArrayList<>();

  final TypeResolver types = new TypeResolver(this);
  final PatternChecker patterns = new PatternChecker(this);
  final ExpressionChecker expressions = new ExpressionChecker(this);
  final CallChecker calls = new CallChecker(this);
  final SelectionChecker selections = new SelectionChecker(this);
  final BranchChecker branches = new BranchChecker(this);
  final LetChecker lets = new LetChecker(this);
  final LoopChecker loops = new LoopChecker(this);
  final FunctionChecker functions = new FunctionChecker(this);

  private final Map<Object, Type> seeds;
  private final Map<Object, Type> guesses = new IdentityHashMap<>();
  private final List<BooleanSupplier> doubts = new ArrayList<>();

  Inference() {
    this(true, Map.of());
  }

  private Inference(boolean comparesSizes, Map<Object, Type> seeds) {
    this.unifier = new Unifier(variables, comparesSizes);
    this.seeds = seeds;
  }

  static Inference ignoringSizes() {
    return new Inference(false, Map.of());
  }

  /** An attempt that starts from the structure that this one has found. */
  Inference seeded() {
    return new Inference(true, guesses);
  }

  void doubt(BooleanSupplier matters) {
    doubts.add(matters);
  }

  /** Records that a rule would have made use of any more sizes that a type turns out to have. */
  void doubt(Type type) {
    if (Types.holds(type, part -> Types.unsolved(part) != null)) {
      int known = Types.sizes(type).size();
      doubt(() -> Types.sizes(type).size() > known);
    }
  }

  boolean hasDoubts() {
    return !doubts.isEmpty();
  }

  boolean doubtsMatter() {
    return doubts.stream().anyMatch(BooleanSupplier::getAsBoolean);
  }

  /** The type of a node of the syntax tree that does not itself say what it is. */
  Type guess(Object node, Span span) {
    Type seed = seeds.get(node);
    Type type = seed == null ? variables.type(span) : structure(seed, span);
    guesses.put(node, type);
    return type;
  }

  private Type structure(Type seed, Span span) {
    return switch (Types.resolve(seed)) {
      case Type.Array array -> {
        Type row = structure(array.row(), span);
        unifier.restrict(row, rows(span));
        yield new Type.Array(variables.size(span, "the size of this array"), row);
      }
      case Type.Named named when named.symbol().kind() != Symbol.Kind.LOCAL ->
          new Type.Named(
              named.symbol(),
              Lists.map(named.types(), argument -> structure(argument, span)),
              Lists.map(named.sizes(), _ -> variables.size(span, "a size in the type of this")));
      case Type.Named _, Type.Function _, Type.Exists _ -> variables.type(span);
      case Type.Scalar _, Type.Product _, Type.Sum _ ->
          Types.mapParts(seed, part -> structure(part, span));
    };
  }

  static Binder.Restriction rows(Span span) {
    return new Binder.Restriction(Lifting.UNLIFTED, "the elements of an array", span);
  }

  /** Requires that what is at a span, and is called {@code subject}, has the expected type. */
  void expect(Span span, String subject, Type expected, Type actual) {
    try {
      unifier.fit(expected, actual);
    } catch (Mismatch mismatch) {
      throw mismatch.reject(span, subject, expected, actual);
    }
  }

  void expect(Term term, String subject, Type expected) {
    expect(Operands.last(term), subject, expected, term.type());
  }

  void expect(Term term, String subject, Overload overload) {
    if (!(Types.resolve(term.type()) instanceof Type.Scalar scalar
        && overload.admits(scalar.primitive()))) {
      expect(term, subject, variables.type(new Binder.OneOf(overload, term.span())));
    }
  }

  void restrict(Type type, Binder.Restriction restriction) {
    try {
      unifier.restrict(type, restriction);
    } catch (Mismatch mismatch) {
      throw mismatch.reject(restriction.span(), "");
    }
  }

  /** A term of a type that may be existential, with an unknown size for each that it hides. */
  Term opened(Span span, Type type, String origin, Function<Type, Term> make) {
    var sizes = new ArrayList<Symbol>();
    return measured(
        make.apply(Existentials.open(type, _ -> Sizes.of(unknown(span, origin, sizes)))), sizes);
  }

  /** A new unknown size, which is added to those that a term must measure. */
  Symbol unknown(Span span, String origin, List<Symbol> sizes) {
    sizes.add(variables.unknown(span, origin));
    return sizes.getLast();
  }

  static Term measured(Term term, List<Symbol> sizes) {
    return sizes.isEmpty() ? term : new Term.Measure(term, sizes);
  }

  void warn(Span span, String message) {
    warnings.add(new Diagnostic(Kind.WARNING, span, message));
  }
}
