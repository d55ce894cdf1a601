package dev.jera.check;

import dev.jera.diagnostic.Span;
import dev.jera.syntax.Expression;
import dev.jera.syntax.Lifting;
import dev.jera.typed.Pattern;
import dev.jera.typed.Symbol;
import dev.jera.typed.Term;
import dev.jera.typed.Type;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;

/** Checks {@code if} and {@code match}, whose branches may differ in their sizes. */
final class BranchChecker {
  /** Two sizes that the branches have in one place, and the one that the result has there. */
  private record Meeting(Term left, Term right, Term joined) {}

  private final Inference inference;

  BranchChecker(Inference inference) {
    this.inference = inference;
  }

  Term conditional(Expression.If conditional, Scope scope) {
    Span span = conditional.span();
    Term condition = inference.expressions.condition(conditional.condition(), "a condition", scope);
    int mark = inference.variables.mark();
    Term whenTrue = inference.expressions.check(conditional.whenTrue(), scope);
    Term whenFalse = inference.expressions.check(conditional.whenFalse(), scope);
    var unknown = new ArrayList<Symbol>();
    Type type = result(span, List.of(whenTrue, whenFalse), mark, unknown);
    return Inference.measured(new Term.If(span, condition, whenTrue, whenFalse, type), unknown);
  }

  Term match(Expression.Match match, Scope scope) {
    Span span = match.span();
    Term scrutinee = inference.expressions.check(match.scrutinee(), scope);
    int mark = inference.variables.mark();
    List<Term.Case> cases =
        Lists.map(
            match.cases(),
            one -> {
              Scope inner = scope.nested();
              Pattern pattern =
                  inference.patterns.bind(
                      one.pattern(), scrutinee.type(), inner, new Names("variable"));
              return new Term.Case(pattern, inference.expressions.check(one.body(), inner));
            });
    var unknown = new ArrayList<Symbol>();
    Type type = result(span, Lists.map(cases, Term.Case::body), mark, unknown);
    return Inference.measured(new Term.Match(span, scrutinee, cases, type), unknown);
  }

  private Type result(Span span, List<Term> branches, int mark, List<Symbol> unknown) {
    Type type = branches.getFirst().type();
    for (Term branch : Lists.drop(branches, 1)) {
      type = join(type, branch, mark);
    }
    inference.restrict(
        type, new Binder.Restriction(Lifting.SIZE_LIFTED, "the result of a branch", span));
    return Existentials.replaceDimensions(
        type,
        Existentials.mentioning(symbol -> Binder.isValueBornAfter(symbol, mark)),
        _ ->
            inference.unknown(
                span, "a size that depends on which of these branches is taken", unknown));
  }

  private Type join(Type earlier, Term branch, int mark) {
    Span span = Operands.last(branch);
    doubtSums(earlier);
    doubtSums(branch.type());
    var meetings = new ArrayList<Meeting>();
    Type anySizes =
        Types.mapSizes(
            earlier,
            size -> {
              meetings.add(
                  new Meeting(
                      size,
                      inference.variables.size(span, "a size of this branch"),
                      inference.variables.size(span, "a size of this branch")));
              return meetings.getLast().right;
            });
    Iterator<Meeting> next = meetings.iterator();
    Type joined = Types.mapSizes(earlier, _ -> next.next().joined);
    try {
      inference.unifier.fit(anySizes, branch.type());
    } catch (Mismatch mismatch) {
      throw mismatch.reject(span, "this branch, like those before it,", earlier, branch.type());
    }
    var differing = new ArrayList<Meeting>();
    for (Meeting meeting : meetings) {
      Term size = meeting.left;
      if (!agree(meeting, mark)) {
        size =
            differing.stream()
                .filter(
                    other ->
                        Sizes.same(other.left, meeting.left)
                            && Sizes.same(other.right, meeting.right))
                .findFirst()
                .map(Meeting::joined)
                .orElseGet(
                    () ->
                        Sizes.of(
                            inference.variables.unknown(
                                span, "a size in which the branches differ")));
        differing.add(meeting);
      }
      Objects.requireNonNull(Sizes.unsolved(meeting.joined)).solution = Sizes.resolve(size);
    }
    return joined;
  }

  private void doubtSums(Type type) {
    if (Types.holds(type, part -> Types.shape(part) instanceof Binder.HasConstructors)) {
      inference.doubt(type);
    }
  }

  /** Makes two sizes equal if they can be, without tying one from outside to one from a branch. */
  private boolean agree(Meeting meeting, int mark) {
    if (escapes(meeting.left, meeting.right, mark) || escapes(meeting.right, meeting.left, mark)) {
      return false;
    }
    try {
      inference.unifier.equate(meeting.left, meeting.right);
      return true;
    } catch (Mismatch _) {
      return false;
    }
  }

  private static boolean escapes(Term size, Term into, int mark) {
    Binder.SizeVariable variable = Sizes.unsolved(into);
    return variable != null
        && variable.birth <= mark
        && FreeSymbols.of(size).stream().anyMatch(symbol -> Binder.isValueBornAfter(symbol, mark));
  }
}
