package dev.jera.loops;

import dev.jera.imp.Code;
import dev.jera.imp.CodeWalker;
import dev.jera.imp.Local;
import dev.jera.imp.Slot;
import dev.jera.imp.Term;
import dev.jera.imp.Usage;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Questions about the loops in some code. */
public final class Nests {
  /** A loop of no more turns is a window or a small vector, and part of the loop around it. */
  static final int SHORT = 32;

  private Nests() {}

  /** How often a loop with literal bounds turns; for any other, the largest {@code long}. */
  public static long turns(Code.For loop) {
    long from = Parts.number(loop.from()).orElse(-1);
    long to = Parts.number(loop.to()).orElse(-1);
    return from < 0 || to < 0 ? Long.MAX_VALUE : Math.max(0, to - from);
  }

  /** Whether the time that a point takes may depend on what the kernel itself computes. */
  public static boolean hasUnforeseenLength(Code.Launch kernel) {
    Set<Slot> computed = Usage.of(kernel.body()).written();
    return Usage.contains(
        kernel.body(),
        code ->
            code instanceof Code.While
                || code instanceof Code.Call
                || (code instanceof Code.For loop
                    && !Parts.everywhere(
                        loop.to(),
                        part -> !(part instanceof Local local && computed.contains(local)))));
  }

  /** For each kernel that is launched in a loop, what the outermost such loop assigns. */
  public static Map<Code, Set<Slot>> changing(List<Code> host) {
    var changing = new IdentityHashMap<Code, Set<Slot>>();
    new CodeWalker() {
      private Set<Slot> written = Set.of();

      @Override
      public void code(Code code) {
        if (code instanceof Code.Launch || code instanceof Code.GridLaunch) {
          changing.put(code, written);
        } else if (written.isEmpty() && (code instanceof Code.For || code instanceof Code.While)) {
          written = Usage.of(List.of(code)).written();
          super.code(code);
          written = Set.of();
        } else {
          super.code(code);
        }
      }

      @Override
      public void term(Term term) {}
    }.block(host);
    return changing;
  }

  /** How many loops the block has that are not known to be short, or 0 if it launches kernels. */
  public static int longLoops(List<Code> block) {
    return launches(block)
        ? 0
        : Usage.count(
            block,
            code ->
                code instanceof Code.While
                    || (code instanceof Code.For loop && turns(loop) > SHORT));
  }

  /** Whether every counting loop in the block is short. */
  static boolean isLeaf(List<Code> block) {
    return !Usage.contains(block, code -> code instanceof Code.For loop && turns(loop) > SHORT);
  }

  public static boolean launches(List<Code> block) {
    return Usage.contains(
        block, code -> code instanceof Code.Launch || code instanceof Code.GridLaunch);
  }

  /** A bound on the statements that the block has once its tiny loops are unrolled. */
  static double unrolledSize(List<Code> block, int mostTurns) {
    var counter =
        new CodeWalker() {
          double size;
          double copies = 1;

          @Override
          public void code(Code code) {
            double outer = copies;
            size += copies;
            // Bounds that are not literals yet may become so as the loop around is unrolled.
            copies *= code instanceof Code.For loop ? Math.min(turns(loop), mostTurns) : 1;
            super.code(code);
            copies = outer;
          }

          @Override
          public void term(Term term) {}
        };
    counter.block(block);
    return counter.size;
  }
}
