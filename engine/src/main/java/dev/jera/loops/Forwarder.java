package dev.jera.loops;

import dev.jera.imp.Code;
import dev.jera.imp.CodeRewriter;
import dev.jera.imp.Local;
import dev.jera.imp.Procedure;
import dev.jera.imp.Term;
import dev.jera.imp.Terms;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Puts a value that is used once into the place that uses it, if nothing in between could change
 * it. That halves the bytecode, and lets a comparison feed its branch directly.
 */
final class Forwarder extends CodeRewriter {
  private static final int LARGEST_TERM = 24;
  private static final int MOST_PENDING = 32;

  private final Census census;
  private final Map<Local, Term> pending = new LinkedHashMap<>();

  private Forwarder(Census census) {
    this.census = census;
  }

  static Procedure run(Procedure procedure) {
    return procedure.withBody(new Forwarder(Census.of(procedure)).block(procedure.body()));
  }

  @Override
  public List<Code> block(List<Code> block) {
    // The terms of the statement that owns the block have been rewritten by now.
    flush();
    return out.block(
        () -> {
          block.forEach(this::code);
          flush();
        });
  }

  @Override
  public Term term(Term term) {
    Term value = term instanceof Local local ? pending.remove(local) : null;
    return value == null ? Branches.fuseRange(super.term(term)) : value;
  }

  @Override
  public void code(Code code) {
    switch (code) {
      case Code.Assign(Local target, Term old) when census.isSingle(target) -> {
        Term value = term(old);
        if (census.reads(target) == 1 && pending.size() < MOST_PENDING && isSmall(value)) {
          pending.put(target, value);
        } else {
          out.assign(target, value);
        }
      }
      case Code.Check _ -> super.code(code);
      case Code.Assign _, Code.Store _, Code.If _, Code.For _ -> {
        Code rewritten = copy(code);
        flush();
        out.emit(rewritten);
      }
      case Code.Launch _, Code.GridLaunch _ -> {
        flush();
        out.emit(code);
      }
      default -> {
        flush();
        super.code(code);
      }
    }
  }

  private void flush() {
    pending.forEach(out::assign);
    pending.clear();
  }

  private static boolean isSmall(Term term) {
    int[] size = {0};
    Terms.walk(term, _ -> size[0]++);
    return size[0] <= LARGEST_TERM;
  }
}
