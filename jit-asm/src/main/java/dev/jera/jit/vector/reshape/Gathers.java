package dev.jera.jit.vector.reshape;

import dev.jera.imp.Code;
import dev.jera.imp.CodeRewriter;
import dev.jera.imp.Local;
import dev.jera.imp.Slot;
import dev.jera.imp.Term;
import dev.jera.imp.Usage;
import dev.jera.jit.vector.analysis.Spread;
import dev.jera.jit.vector.analysis.Variation;
import dev.jera.loops.Census;
import dev.jera.loops.Parts;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Puts neighbouring gathers or scatters into one stretch that runs lane by lane, along with the
 * checks and 64-bit index arithmetic that only they need. That leaves vectors once, not once for
 * each, and C2 has far less vector code to compile.
 */
final class Gathers extends CodeRewriter {
  /**
   * The most statements between two accesses of a stretch. Each value that waits takes a register.
   */
  private static final int REACH = 24;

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
              int end = end(block, first);
              var stretch = new Stretch();
              block.subList(first, end).forEach(stretch::append);
              int start = first;
              while (start > done && stretch.prepend(block.get(start - 1))) {
                start--;
              }
              block.subList(done, start).forEach(this::code);
              stretch.emit();
              done = end;
            }
          }
          Lists.drop(block, done).forEach(this::code);
        });
  }

  @Override
  public void code(Code code) {
    if (code instanceof Code.Serial || code instanceof Code.Combine) {
      out.emit(code);
    } else if (code instanceof Code.For loop && isRaggedCopy(loop)) {
      out.emit(new Code.Serial(List.of(loop)));
    } else {
      super.code(code);
    }
  }

  /**
   * Whether each lane moves its own number of elements, so that masks would be the only vectors.
   */
  private boolean isRaggedCopy(Code.For loop) {
    return variation.diverges(loop)
        && loop.body().stream().anyMatch(this::isScattered)
        && loop.body().stream()
            .allMatch(
                code ->
                    code instanceof Code.Store
                        || isScattered(code)
                        || isAddressing(code)
                        || isShared(code));
  }

  /** Arithmetic that lies between the accesses moves before them if it can, and otherwise after. */
  private final class Stretch {
    private final List<Code> before = new ArrayList<>();
    private final List<Code> within = new ArrayList<>();
    private final List<Code> after = new ArrayList<>();
    private final Set<Slot> serial = new HashSet<>();
    private final Set<Slot> late = new HashSet<>();

    /** Takes the next statement, if there is a place for it. */
    boolean append(Code code) {
      Usage usage = Usage.of(List.of(code));
      boolean isLate = !Collections.disjoint(usage.read(), late);
      if (!isLate && (isScattered(code) || isAddressing(code))) {
        within.add(code);
        serial.addAll(usage.written());
      } else if (!isArithmetic(code)) {
        return false;
      } else if (isLate || !Collections.disjoint(usage.read(), serial)) {
        after.add(code);
        late.addAll(usage.written());
      } else {
        before.add(code);
      }
      return true;
    }

    /** Takes the statement before, if only the accesses need it or all lanes share it. */
    boolean prepend(Code code) {
      if (isShared(code)) {
        before.addFirst(code);
      } else if (isAddressing(code) && staysWithin(code, within)) {
        within.addFirst(code);
      } else {
        return false;
      }
      return true;
    }

    void emit() {
      out.emit(before);
      out.emit(new Code.Serial(List.copyOf(within)));
      out.emit(after);
    }
  }

  /** Where the stretch ends: after the last access of the first one's kind that it can reach. */
  private int end(List<Code> block, int first) {
    var stretch = new Stretch();
    int end = first;
    for (int next = first; next < block.size() && next < end + REACH; next++) {
      Code code = block.get(next);
      boolean isAccess = isScattered(code);
      if ((isAccess && code.getClass() != block.get(first).getClass()) || !stretch.append(code)) {
        break;
      }
      end = isAccess ? next + 1 : end;
    }
    return end;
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

  private boolean isShared(Code code) {
    return isArithmetic(code) && variation.of(((Code.Assign) code).target()).isLinear();
  }

  /** Whether the statement may run at any time once its operands are known. */
  private boolean isArithmetic(Code code) {
    return code instanceof Code.Assign(Local target, Term value)
        && !variation.extents().isMutable(target)
        && Parts.everywhere(value, Parts::isTotal);
  }

  private boolean isAddressing(Code code) {
    return switch (code) {
      case Code.Check check -> !variation.of(check.condition()).isUniform();
      case Code.Assign(Local target, Term.Apply apply) ->
          (target.type() == Primitive.I64 || target.type() == Primitive.BOOL)
              && !apply.operands().getFirst().type().isFloat()
              && variation.of(target).equals(Spread.VARYING)
              && !variation.extents().isMutable(target);
      default -> false;
    };
  }
}
