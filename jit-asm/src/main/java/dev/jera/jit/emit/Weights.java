package dev.jera.jit.emit;

import dev.jera.imp.Code;
import dev.jera.imp.CodeWalker;
import dev.jera.imp.Slot;
import dev.jera.imp.Term;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** Estimates the bytes that code will take, in time linear in all that it is asked about. */
final class Weights extends CodeWalker {
  /** Of moving a slot to or from a word. */
  static final int TRANSFER = 16;

  private final Map<Code, Long> known = new IdentityHashMap<>();
  private long total;
  private boolean inKernel;

  long of(Code code) {
    long before = total;
    code(code);
    return total - before;
  }

  long of(List<Code> block) {
    long before = total;
    block(block);
    return total - before;
  }

  long of(Term term) {
    long before = total;
    term(term);
    return total - before;
  }

  @Override
  public void code(Code code) {
    Long weight = known.get(code);
    if (weight != null) {
      total += weight;
      return;
    }
    long before = total;
    if (code instanceof Code.Launch || code instanceof Code.GridLaunch) {
      // A kernel is a method of its own. The host pays for its arguments, which are fewer.
      inKernel = true;
      super.code(code);
      inKernel = false;
      total = before + Math.min(total - before, 12 * TRANSFER);
    } else {
      super.code(code);
    }
    total += overhead(code);
    if (!inKernel) {
      known.put(code, total - before);
    }
  }

  @Override
  public void term(Term term) {
    total += term instanceof Term.Load ? 16 : 2;
    super.term(term);
  }

  @Override
  protected void read(Slot slot) {
    total += 2;
  }

  @Override
  protected void write(Slot slot) {
    total += 4;
  }

  private static int overhead(Code code) {
    return switch (code) {
      case Code.Assign _, Code.Alias _, Code.Serial _, Code.Combine _, Code.Table _ -> 0;
      case Code.If _, Code.Mark _, Code.Synchronise _, Code.Shuffle _ -> 8;
      case Code.Store _, Code.While _, Code.Allocate _ -> 16;
      case Code.For _, Code.Launch _, Code.GridLaunch _, Code.Atomic _ -> 48;
      case Code.Check check -> 20 + 8 * check.values().size();
      case Code.Release release -> 20 + 8 * release.keep().size();
      case Code.Call call -> 48 + 10 * (call.arguments().size() + call.results().size());
    };
  }
}
