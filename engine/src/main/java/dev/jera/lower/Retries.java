package dev.jera.lower;

import static dev.jera.imp.Terms.FALSE;
import static dev.jera.imp.Terms.TRUE;
import static dev.jera.imp.Terms.add;
import static dev.jera.imp.Terms.and;
import static dev.jera.imp.Terms.apply;
import static dev.jera.imp.Terms.equal;
import static dev.jera.imp.Terms.literal;
import static dev.jera.imp.Terms.not;

import dev.jera.imp.Code;
import dev.jera.imp.Code.Access;
import dev.jera.imp.CodeBuilder;
import dev.jera.imp.Local;
import dev.jera.imp.Term;
import dev.jera.imp.Terms;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;

/** Loops that try to change memory until no other thread has got in between. */
public record Retries(CodeBuilder code) {
  private static final Term FREE = literal(Primitive.I32, 0);
  private static final Term TAKEN = literal(Primitive.I32, 1);

  /**
   * Replaces a word, or a row of two, unless the change leaves it as it is: for a minimum or
   * maximum it mostly does.
   */
  public void swapIn(View cell, UnaryOperator<List<Term>> change) {
    List<Local> seen =
        cell.rank() == 0
            ? List.of(code.local("seen", cell.load()))
            : atomic(Access.OR, cell, Collections.nCopies(2, literal(cell.pointer().element(), 0)));
    Local pending = code.local("pending", TRUE);
    code.repeatWhile(
        pending,
        () -> {
          List<Term> wanted = change.apply(List.copyOf(seen));
          code.assign(pending, differ(wanted, seen));
          code.when(
              pending,
              () -> {
                List<Local> found =
                    atomic(Access.COMPARE_AND_SWAP, cell, Lists.concat(seen, wanted));
                code.assign(pending, differ(found, seen));
                code.assign(seen, found);
              });
        });
  }

  /**
   * The work stands inside the retry loop, so that a warp's winner does not wait for its losers.
   */
  void locked(View lock, Runnable work) {
    Local pending = code.local("pending", TRUE);
    code.repeatWhile(
        pending,
        () ->
            code.branch(
                takes(lock, FREE, TAKEN),
                () -> {
                  work.run();
                  atomic(Access.EXCHANGE, lock, List.of(FREE));
                  code.assign(pending, FALSE);
                },
                () -> code.emit(Code.Synchronise.PAUSE)));
  }

  /**
   * Takes the lock only if the words must change. The lock counts changes and is odd during one, so
   * a thread can tell that what it has read is whole.
   */
  void optimistically(View lock, List<View> words, UnaryOperator<List<Term>> change) {
    Local pending = code.local("pending", TRUE);
    code.repeatWhile(
        pending,
        () -> {
          Term version = read(lock);
          List<Term> old = Lists.map(words, this::read);
          Term busy = apply(Operator.OR, version, TAKEN);
          code.when(
              and(equal(read(lock), version), not(equal(busy, version))),
              () -> {
                List<Term> wanted = change.apply(old);
                code.assign(pending, differ(wanted, old));
                Runnable write =
                    () -> {
                      Lists.<View, Term>pairwise(
                          words,
                          wanted,
                          (word, value) -> code.store(word.pointer(), word.offset(), value));
                      atomic(Access.EXCHANGE, lock, List.of(add(busy, TAKEN)));
                      code.assign(pending, FALSE);
                    };
                code.when(pending, () -> code.when(takes(lock, version, busy), write));
              });
          code.when(pending, () -> code.emit(Code.Synchronise.PAUSE));
        });
  }

  private Term read(View word) {
    return atomic(Access.LOAD, word, List.of()).getFirst();
  }

  private Term takes(View lock, Term from, Term to) {
    return equal(atomic(Access.COMPARE_AND_SWAP, lock, List.of(from, to)).getFirst(), from);
  }

  private List<Local> atomic(Access access, View cell, List<Term> operands) {
    return code.atomic(access, cell.pointer(), cell.offset(), cell.rank() == 0 ? 1 : 2, operands);
  }

  private static Term differ(List<? extends Term> these, List<? extends Term> those) {
    List<Term> same = Lists.zip(these, those, (Term a, Term b) -> equal(bits(a), bits(b)));
    return not(same.stream().reduce(TRUE, Terms::and));
  }

  private static Term bits(Term word) {
    Primitive type = word.type().bytes() == Long.BYTES ? Primitive.I64 : Primitive.I32;
    return word.type().isFloat() ? new Term.Apply(Operator.REINTERPRET, type, List.of(word)) : word;
  }
}
