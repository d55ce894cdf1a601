package dev.jera.jit.vector.analysis;

import dev.jera.imp.Code;
import dev.jera.imp.CodeWalker;
import dev.jera.imp.Local;
import dev.jera.imp.Pointer;
import dev.jera.imp.Term;
import dev.jera.imp.Usage;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Counts the vector operations of lane code by type, to decide how many lanes suit it. */
public final class Census {
  private static final int MOST_LANES = 64;

  /** As many bytes as the smallest vector has. */
  public static final int FEWEST_LANES = 8;

  /**
   * Up to these many instructions, a chain of dependent ones is worth running four times, or twice.
   * Code that loads nothing has only such chains to wait for, so it may be twice as long.
   */
  private static final int TINY = 10;

  private static final int SMALL = 100;

  /** An independent loop with more instructions than this keeps the processor busy by itself. */
  private static final int LONG_TURN = 32;

  /** The registers that a turn needs beside those that last through the loop. */
  private static final int TEMPORARIES = 5;

  private final Map<Primitive, Double> work = new EnumMap<>(Primitive.class);
  private final Map<Primitive, Integer> size = new EnumMap<>(Primitive.class);
  private boolean hasLoops;
  private int loads;

  /** Whether some inner loop is sequential, so that each turn waits for the one before. */
  private boolean waits;

  /**
   * For each independent inner loop with little in a turn, the types of the vectors that it holds.
   */
  private final List<List<Primitive>> lightLoops = new ArrayList<>();

  /** Whether a short sequential loop loads nothing, and so sets the pace. */
  private boolean waitsBriefly;

  /**
   * Whether a turn of some loop does much arithmetic that all lanes share, which more lanes dilute.
   */
  private boolean sharesMuch;

  /** Loads from an iteration's own blocks do not count as loads, since those are in the cache. */
  public Census(List<Code> body, Variation variation, List<Pointer> own) {
    new CodeWalker() {
      private double often = 1;
      private int instructions;
      private int shared;

      @Override
      public void code(Code code) {
        boolean loop = code instanceof Code.For || code instanceof Code.While;
        hasLoops |= loop;
        often *= loop ? Trips.OF_WHILE : 1;
        int before = instructions;
        int loadsBefore = loads;
        int sharedBefore = shared;
        if (code instanceof Code.Store store) {
          count(store.value().type());
        }
        if (!(code instanceof Code.Serial)) {
          super.code(code);
        }
        often /= loop ? Trips.OF_WHILE : 1;
        boolean chains = loop && !(code instanceof Code.For inner && inner.independent());
        waits |= chains;
        sharesMuch |= loop && shared - sharedBefore > TINY;
        if (loop && !chains && instructions - before <= LONG_TURN) {
          lightLoops.add(held(code, variation));
        }
        waitsBriefly |=
            chains
                && loads == loadsBefore
                && instructions > before
                && instructions - before <= SMALL;
      }

      @Override
      public void term(Term term) {
        if (!variation.of(term).isLinear()) {
          if (term instanceof Term.Apply apply) {
            count(
                apply.type() == Primitive.BOOL ? apply.operands().getLast().type() : apply.type());
          } else if (term instanceof Term.Load load) {
            loads += own.contains(load.pointer()) ? 0 : 1;
            count(term.type());
          }
          super.term(term);
        } else if (term instanceof Term.Apply apply && apply.type().isFloat()) {
          shared++;
        }
      }

      private void count(Primitive type) {
        if (type != Primitive.BOOL) {
          work.merge(type, often, Double::sum);
          size.merge(type, 1, Integer::sum);
          instructions++;
        }
      }
    }.block(body);
  }

  /**
   * The commonest type among those of the narrowest width that has a fair share of the work. Long
   * code keeps to 32 bits or more, or its wider values would multiply the time to compile it.
   */
  public Primitive element() {
    double total = work.values().stream().mapToDouble(Double::doubleValue).sum();
    int narrowest =
        size.values().stream().mapToInt(Integer::intValue).sum() > SMALL ? Integer.BYTES : 1;
    for (int bytes = narrowest; bytes <= Long.BYTES; bytes *= 2) {
      int width = bytes;
      var types =
          work.entrySet().stream().filter(entry -> entry.getKey().bytes() == width).toList();
      if (!types.isEmpty() && 4 * types.stream().mapToDouble(Map.Entry::getValue).sum() >= total) {
        return types.stream().max(Map.Entry.comparingByValue()).orElseThrow().getKey();
      }
    }
    return Primitive.I32;
  }

  /**
   * Enough lanes to fill a register, and more where one turn would wait for the last.
   *
   * @param folds whether the loop itself carries a reduction
   */
  public int lanes(int vectorBytes, boolean folds) {
    int copies =
        instructions() > mostForCopies() ? 1 : wantsTwo(vectorBytes) ? 2 : folds ? chains() : 1;
    return Math.clamp((long) copies * vectorBytes / element().bytes(), FEWEST_LANES, MOST_LANES);
  }

  private int mostForCopies() {
    return SMALL * (waitsBriefly || sharesMuch ? 4 : loads > 0 ? 1 : 3);
  }

  /** Whether an inner loop gains from a second register for each value. */
  private boolean wantsTwo(int vectorBytes) {
    int registers = VectorCosts.isAvx512(vectorBytes) ? 32 : 16;
    return waits
        || sharesMuch
        || lightLoops.stream()
            .anyMatch(
                held -> 2 * held.stream().mapToInt(this::parts).sum() + TEMPORARIES <= registers);
  }

  /** How many partial results keep a reduction from waiting for itself. */
  private int chains() {
    return !isLight() ? 1 : instructions() <= TINY ? 4 : 2;
  }

  /** Whether a good part of the work is in 64 bits, though the commonest element is narrower. */
  public boolean isMostlyWide() {
    double total = work.values().stream().mapToDouble(Double::doubleValue).sum();
    double wide =
        work.entrySet().stream()
            .filter(entry -> entry.getKey().bytes() == Long.BYTES)
            .mapToDouble(Map.Entry::getValue)
            .sum();
    return element().bytes() == Integer.BYTES && 3 * wide >= total;
  }

  /** Whether the code is so short that a second copy costs nothing to speak of. */
  public boolean isLight() {
    return !hasLoops && instructions() <= LONG_TURN;
  }

  /** For one register of the commonest element. */
  private int instructions() {
    return size.entrySet().stream()
        .mapToInt(entry -> entry.getValue() * parts(entry.getKey()))
        .sum();
  }

  private int parts(Primitive type) {
    return Math.max(1, type.bytes() / element().bytes());
  }

  private static List<Primitive> held(Code loop, Variation variation) {
    return Lists.flatMap(
        Usage.of(List.of(loop)).read(),
        slot ->
            slot instanceof Local local
                    && !variation.of(local).isLinear()
                    && variation.extents().escapes(local, loop)
                ? List.of(local.type())
                : List.of());
  }
}
