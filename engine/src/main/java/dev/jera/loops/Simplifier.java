package dev.jera.loops;

import dev.jera.imp.Code;
import dev.jera.imp.Local;
import dev.jera.imp.Procedure;
import dev.jera.imp.Slot;
import dev.jera.imp.Term;
import dev.jera.imp.Term.Apply;
import dev.jera.imp.Term.Literal;
import dev.jera.imp.Terms;
import dev.jera.imp.Usage;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Propagates copies and constants, shares common subexpressions, drops the checks and branches that
 * the facts decide, and unrolls tiny loops. The assignments that it makes useless stay.
 */
final class Simplifier extends Reasoner {
  private static final int MOST_UNROLLED_TURNS = 4;
  private static final int MOST_UNROLLED_STATEMENTS = 96;

  private static final int DEEPEST_REVEALED = 2;

  private final Rules rules = new Rules(facts);

  /** The latest assignment in scope that gave a local a literal or a stable local. */
  private final Map<Local, Copy> copies = new HashMap<>();

  /** When each local was last assigned, in any scope, unless a loop has been entered since. */
  private final Map<Slot, Integer> latest = new HashMap<>();

  private Map<Term, Local> computed = new HashMap<>();

  /** What the kernel at hand assigns. */
  private Set<Slot> inKernel = Set.of();

  private int revealing;
  private int time;

  private record Copy(Term value, int time) {}

  private Simplifier(Census census) {
    super(census);
  }

  static Procedure run(Procedure procedure) {
    return procedure.withBody(new Simplifier(Census.of(procedure)).block(procedure.body()));
  }

  @Override
  public Term term(Term term) {
    Term simple =
        switch (term) {
          case Local local -> revealed(chosen(current(local)));
          case Apply _ -> shared(rules.simplify((Apply) super.term(term)));
          case Term.Load _, Literal _, Term.Query _ -> super.term(term);
        };
    return simple.type() != Primitive.BOOL
        ? simple
        : facts.assumed(simple).map(holds -> holds ? Terms.TRUE : Terms.FALSE).orElse(simple);
  }

  @Override
  public List<Code> block(List<Code> block) {
    return Branches.joined(super.block(block), census);
  }

  @Override
  public void code(Code code) {
    if (code instanceof Code.If branch && branch.otherwise().isEmpty()) {
      Optional<Term> wanted = wanted(branch.condition());
      if (wanted.isPresent()) {
        Term rest =
            facts.scope(
                () -> {
                  facts.assume(wanted.get(), true);
                  return term(branch.condition());
                });
        branch(Terms.and(term(wanted.get()), rest), branch);
        return;
      }
    }
    super.code(code);
    if (code instanceof Code.Combine
        || code instanceof Code.Call
        || code instanceof Code.Atomic
        || code instanceof Code.Mark) {
      entering(Usage.of(List.of(code)).written());
    }
  }

  @Override
  protected void assign(Code.Assign assign) {
    Local target = assign.target();
    Term value = assign.value();
    if (value.equals(target)) {
      return;
    }
    super.assign(assign);
    boolean stable = facts.isStable(value);
    boolean isCopy = stable && (value instanceof Literal || value instanceof Local);
    facts.put(copies, target, isCopy ? new Copy(value, time) : null);
    latest.put(target, time++);
    if (stable && value instanceof Apply && census.isSingle(target)) {
      facts.put(computed, value, target);
    }
  }

  @Override
  protected void check(Code.Check check) {
    if (!check.condition().equals(Terms.TRUE)) {
      super.check(check);
    }
  }

  @Override
  protected void branch(Term condition, Code.If branch) {
    if (condition instanceof Literal) {
      (condition.equals(Terms.TRUE) ? branch.then() : branch.otherwise()).forEach(this::code);
    } else {
      super.branch(condition, branch);
    }
  }

  @Override
  protected void loop(Code.For loop) {
    if (facts.proves(loop.to(), 0, loop.from())) {
      return;
    }
    long turns = Nests.turns(loop);
    if (turns > MOST_UNROLLED_TURNS || !isSmall(loop, turns)) {
      super.loop(loop);
      return;
    }
    for (int turn = 0; turn < turns; turn++) {
      Code.For copy = Copier.copy(census, loop);
      code(new Code.Assign(copy.index(), Terms.add(loop.from(), Terms.literal(turn))));
      copy.body().forEach(this::unrolled);
    }
  }

  @Override
  protected List<Code> kernel(List<Code> body) {
    Map<Term, Local> onHost = computed;
    Set<Slot> outer = inKernel;
    computed = new HashMap<>();
    inKernel = Usage.of(body).written();
    List<Code> simple = block(body);
    computed = onHost;
    inKernel = outer;
    return simple;
  }

  @Override
  protected void entering(Set<Slot> written) {
    written.forEach(latest::remove);
  }

  /**
   * A kernel works out {@code n - 1} and {@code i32.i64 n} for itself, so that later passes see
   * them.
   */
  private Term revealed(Term term) {
    Term definition = facts.expand(term);
    boolean fromHost =
        !inKernel.isEmpty() && term instanceof Local local && !inKernel.contains(local);
    if (!fromHost
        || revealing == DEEPEST_REVEALED
        || (Parts.offset(definition).isEmpty() && Parts.narrowed(definition).isEmpty())) {
      return term;
    }
    revealing++;
    Term revealed = term(definition);
    revealing--;
    return revealed;
  }

  /** In a test of {@code select(c, i, -1)} for being in range, the {@code c} that it implies. */
  private Optional<Term> wanted(Term test) {
    if (!(test instanceof Apply(Operator operator, _, List<Term> operands))) {
      return Optional.empty();
    }
    if (operator == Operator.AND) {
      return wanted(operands.getFirst()).or(() -> wanted(operands.getLast()));
    }
    if (operator == Operator.LESS_OR_EQUAL
        && operands.getFirst().equals(Terms.ZERO)
        && term(operands.getLast()) instanceof Local index
        && (inKernel.isEmpty() || inKernel.contains(index))
        && facts.expand(index) instanceof Apply select
        && select.operator() == Operator.SELECT) {
      Term condition = select.operands().getFirst();
      if (Parts.number(select.operands().getLast()).orElse(0) < 0) {
        return Optional.of(condition);
      } else if (Parts.number(select.operands().get(1)).orElse(0) < 0) {
        return Optional.of(Terms.not(condition));
      }
    }
    return Optional.empty();
  }

  /** The operand that a select is known to have picked here. */
  private Term chosen(Term term) {
    return facts.expand(term) instanceof Apply select && select.operator() == Operator.SELECT
        ? facts
            .assumed(select.operands().getFirst())
            .map(holds -> select.operands().get(holds ? 1 : 2))
            .filter(operand -> isAtHand(term, operand))
            .orElse(term)
        : term;
  }

  /** A kernel must take no more from the host than it did. */
  private boolean isAtHand(Term select, Term operand) {
    return operand instanceof Literal
        || (operand instanceof Local local
            && census.isSingle(local)
            && (inKernel.isEmpty() || inKernel.contains((Local) select)));
  }

  private Term shared(Term term) {
    Local earlier = term instanceof Apply ? computed.get(term) : null;
    return earlier == null ? term : earlier;
  }

  private Term current(Local local) {
    Copy copy = copies.get(local);
    return copy != null && copy.time() == latest.getOrDefault(local, -1) ? copy.value() : local;
  }

  /** A fold needs a loop to carry it, so one that loses its loop becomes plain statements. */
  private void unrolled(Code code) {
    if (code instanceof Code.Combine combine) {
      Lists.<Local, Term, Code>zip(combine.fold().operands(), combine.values(), Code.Assign::new)
          .forEach(this::code);
      combine.fold().step().forEach(this::code);
    } else {
      code(code);
    }
  }

  /** Inner loops would multiply the growth, and a kernel must stay one kernel. */
  private static boolean isSmall(Code.For loop, long turns) {
    return turns * Nests.unrolledSize(loop.body(), MOST_UNROLLED_TURNS) <= MOST_UNROLLED_STATEMENTS
        && !Nests.launches(loop.body());
  }
}
