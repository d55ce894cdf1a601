package dev.jera.check;

import dev.jera.diagnostic.Diagnostic;
import dev.jera.diagnostic.Diagnostic.Kind;
import dev.jera.diagnostic.Rejection;
import dev.jera.diagnostic.Span;
import dev.jera.syntax.Expression;
import dev.jera.syntax.Lifting;
import dev.jera.syntax.Literal;
import dev.jera.syntax.Pattern;
import dev.jera.syntax.QualifiedName;
import dev.jera.typed.LoopForm;
import dev.jera.typed.Symbol;
import dev.jera.typed.Term;
import dev.jera.typed.Type;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Checks a loop. The body is checked with a variable for each size of the initial value. A size
 * that the body gives back as it was then stays the initial one; any other changes as the loop
 * runs.
 */
final class LoopChecker {
  /** One size of the loop's value: at the start, on entering the body, and on leaving it. */
  private record Course(Term initial, Term entering, Term leaving) {}

  private final Inference inference;

  LoopChecker(Inference inference) {
    this.inference = inference;
  }

  Term check(Expression.Loop loop, Scope outer) {
    Span span = loop.span();
    Variables variables = inference.variables;
    Term initial =
        inference.expressions.check(
            loop.initial() != null ? loop.initial() : asExpression(loop.pattern()), outer);
    inference.restrict(
        initial.type(), new Binder.Restriction(Lifting.SIZE_LIFTED, "a loop's variables", span));
    inference.doubt(initial.type());
    Term driver = driver(loop.form(), outer);

    int mark = variables.mark();
    Scope scope = outer.nested();
    var initialSizes = Types.sizes(initial.type());
    Type type =
        Types.mapSizes(
            initial.type(),
            _ -> variables.size(loop.pattern().span(), "a size of this loop's variables"));
    List<Term> entering = Types.sizes(type);
    Type result =
        Types.mapSizes(type, _ -> variables.size(loop.body().span(), "a size of this loop's body"));
    List<Term> leaving = Types.sizes(result);
    dev.jera.typed.Pattern pattern =
        inference.patterns.bind(loop.pattern(), type, scope, new Names("variable"));
    LoopForm form = form(loop.form(), driver, scope);
    Term body = inference.expressions.check(loop.body(), scope);
    // The body's sizes may mention anything that the loop binds.
    leaving.forEach(size -> Objects.requireNonNull(Sizes.unsolved(size)).birth = variables.tick());
    try {
      inference.unifier.fit(result, body.type());
    } catch (Mismatch mismatch) {
      throw mismatch.reject(Operands.last(body), "the loop's body", type, body.type());
    }

    List<Course> courses =
        Lists.tabulate(
            entering.size(), i -> new Course(initialSizes.get(i), entering.get(i), leaving.get(i)));
    var changing = new ArrayList<Symbol>();
    if (inference.unifier.comparesSizes()) {
      for (Binder.SizeVariable size : changingSizes(courses, mark)) {
        size.solution =
            Sizes.of(
                inference.unknown(
                    pattern.span(), "a size that changes as this loop runs", changing));
      }
    }
    inference.expect(
        initial,
        "the loop's initial value",
        variables.loosen(changing, type, initial.span(), "a size of this initial value"));
    inference.expect(
        body,
        "the loop's body",
        variables.loosen(changing, type, body.span(), "a size of this loop's body"));
    return inference.opened(
        span,
        Types.exists(changing, type),
        "a size that this loop ends with",
        last -> new Term.Loop(span, changing, pattern, initial, form, body, last));
  }

  /** The sizes that are free to change, and are not known to stay as they start. */
  private Set<Binder.SizeVariable> changingSizes(List<Course> courses, int mark) {
    var assumption = new Substitution();
    for (Course course : courses) {
      Binder.SizeVariable size = ownVariable(course.entering, mark);
      Term earlier = size == null ? null : assumption.values.putIfAbsent(size, course.initial);
      if (earlier != null) {
        startAlike(earlier, course.initial);
      }
    }
    var changing = new LinkedHashSet<Binder.SizeVariable>();
    for (boolean settled = false; !settled; ) {
      settled = true;
      for (Course course : courses) {
        Binder.SizeVariable size = ownVariable(course.entering, mark);
        if (size != null && !changing.contains(size)) {
          Term leaving = assumption.term(course.leaving);
          Binder.SizeVariable undecided = ownVariable(leaving, mark);
          if (!Sizes.same(leaving, course.initial)
              && (undecided == null || changing.contains(undecided))) {
            changing.add(size);
            assumption.values.remove(size);
            settled = false;
          }
        }
      }
    }
    return changing;
  }

  /** The body takes these two sizes to be the same. */
  private void startAlike(Term first, Term second) {
    try {
      inference.unifier.equate(first, second);
    } catch (Mismatch _) {
      // The check of the whole initial value reports it.
    }
  }

  private static Binder.@Nullable SizeVariable ownVariable(Term size, int mark) {
    Binder.SizeVariable variable = Sizes.unsolved(size);
    return variable != null && variable.birth > mark ? variable : null;
  }

  /** The bound or the array, which is outside the loop; or true, for a {@code while}. */
  private Term driver(dev.jera.syntax.LoopForm form, Scope scope) {
    return switch (form) {
      case dev.jera.syntax.LoopForm.Count count ->
          inference.expressions.check(count.bound(), scope);
      case dev.jera.syntax.LoopForm.Each each -> inference.expressions.check(each.array(), scope);
      case dev.jera.syntax.LoopForm.While _ ->
          inference.expressions.literal(Span.NONE, new Literal.Truth(true));
    };
  }

  private LoopForm form(dev.jera.syntax.LoopForm form, Term driver, Scope scope) {
    return switch (form) {
      case dev.jera.syntax.LoopForm.Count count -> {
        inference.expect(driver, "a loop's bound", Overload.SIGNED);
        var counter = new Binder.Local(count.counter(), count.span(), 0);
        counter.used = true;
        inference.patterns.declare(counter, driver.type(), scope);
        yield new LoopForm.Count(counter, driver);
      }
      case dev.jera.syntax.LoopForm.Each each -> {
        Type row = inference.selections.array(driver.span(), driver.type()).row();
        yield new LoopForm.Each(
            inference.patterns.bind(each.element(), row, scope, new Names("variable")), driver);
      }
      case dev.jera.syntax.LoopForm.While loop ->
          new LoopForm.While(
              inference.expressions.condition(loop.condition(), "a loop's condition", scope));
    };
  }

  /** The initial value of a loop that does not write one. */
  private static Expression asExpression(Pattern pattern) {
    Span span = pattern.span();
    return switch (pattern) {
      case Pattern.Variable it -> new Expression.Variable(span, new QualifiedName(span, it.name()));
      case Pattern.Wildcard _ ->
          throw new Rejection(
              new Diagnostic(Kind.PATTERN, span, "`_` names no variable for the loop to start from")
                  .hint("give an initial value, with `=`"));
      case Pattern.Constant it -> new Expression.Constant(span, it.literal());
      case Pattern.Tuple it ->
          new Expression.Tuple(span, Lists.map(it.elements(), LoopChecker::asExpression));
      case Pattern.Fields it ->
          new Expression.Fields(
              span,
              Lists.map(
                  it.fields(),
                  field ->
                      new Expression.Field(
                          field.span(), field.name(), asExpression(field.pattern()))));
      case Pattern.Constructor it ->
          new Expression.Constructor(
              span, it.name(), Lists.map(it.payload(), LoopChecker::asExpression));
      case Pattern.Ascription it -> asExpression(it.pattern());
    };
  }
}
