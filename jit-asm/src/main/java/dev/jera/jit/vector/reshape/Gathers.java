package dev.jera.jit.vector.reshape;

import dev.jera.imp.Code;
import dev.jera.imp.CodeRewriter;
import dev.jera.imp.Local;
import dev.jera.imp.Term;
import dev.jera.jit.vector.analysis.Spread;
import dev.jera.jit.vector.analysis.Variation;
import dev.jera.loops.Census;
import dev.jera.loops.Parts;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.List;

/**
 * Puts neighbouring gathers or scatters into one stretch that runs lane by lane, along with the
 * checks and 64-bit index arithmetic that only they need. That leaves vectors once, not once for
 * each, and C2 has far less vector code to compile.
 */
final class Gathers extends CodeRewriter {
  private final Variation variation;
  private final Census census;

  private Gathers(List<Code> body, Local lane) {
    this.variation = new Variation(body, lane);
    this.census = Census.of(body);
  }

  /** The start gives the loop's index its value in each lane. */
  static List<Code> cluster(List<Code> body, Code start, Local lane) {
    return new Gathers(Lists.concat(List.of(start), body), lane).block(body);
  }

  @Override
  public List<Code> block(List<Code> block) {
    return out.block(
        () -> {
          int done = 0;
          for (int first = 0; first < block.size(); first = Math.max(done, first + 1)) {
            if (isScattered(block.get(first))) {
              int to = end(block, first);
              int from = start(block, done, first, to);
              block.subList(done, from).forEach(this::code);
              join(block.subList(from, to));
              done = to;
            }
          }
          Lists.drop(block, done).forEach(this::code);
        });
  }

  @Override
  public void code(Code code) {
    if (code instanceof Code.Serial || code instanceof Code.Combine) {
      out.emit(code);
    } else {
      super.code(code);
    }
  }

  /** Where the stretch ends: after the last access of the first one's kind that it can reach. */
  private int end(List<Code> block, int first) {
    int end = first + 1;
    for (int next = end; next < block.size(); next++) {
      Code code = block.get(next);
      if (isScattered(code) && code.getClass() == block.get(first).getClass()) {
        end = next + 1;
      } else if (!isAddressing(code) && !isShared(code)) {
        break;
      }
    }
    return end;
  }

  private int start(List<Code> block, int limit, int first, int end) {
    int start = first;
    for (; start > limit; start--) {
      Code code = block.get(start - 1);
      if (!isShared(code)
          && !(isAddressing(code) && staysWithin(code, block.subList(start - 1, end)))) {
        break;
      }
    }
    return start;
  }

  private void join(List<Code> stretch) {
    out.emit(Lists.filter(stretch, this::isShared));
    out.emit(new Code.Serial(Lists.filter(stretch, code -> !isShared(code))));
  }

  private boolean isScattered(Code code) {
    return switch (code) {
      case Code.Assign(Local target, Term.Load(_, Term index)) ->
          variation.of(index).equals(Spread.VARYING) && !variation.extents().isMutable(target);
      case Code.Store store -> variation.of(store.index()).equals(Spread.VARYING);
      default -> false;
    };
  }

  private boolean staysWithin(Code code, List<Code> stretch) {
    return !(code instanceof Code.Assign(Local target, _))
        || census.reads(target) == Census.of(stretch).reads(target);
  }

  /** Whether the statement is scalar arithmetic, which may as well come before the stretch. */
  private boolean isShared(Code code) {
    return code instanceof Code.Assign(Local target, Term value)
        && variation.of(target).isLinear()
        && !variation.extents().isMutable(target)
        && Parts.everywhere(value, Parts::isTotal);
  }

  private boolean isAddressing(Code code) {
    return switch (code) {
      case Code.Check check -> !variation.of(check.condition()).isUniform();
      case Code.Assign(Local target, Term.Apply _) ->
          (target.type() == Primitive.I64 || target.type() == Primitive.BOOL)
              && variation.of(target).equals(Spread.VARYING)
              && !variation.extents().isMutable(target);
      default -> false;
    };
  }
}
