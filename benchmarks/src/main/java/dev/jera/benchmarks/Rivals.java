package dev.jera.benchmarks;

import java.util.Arrays;
import java.util.stream.IntStream;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorShuffle;
import jdk.incubator.vector.VectorSpecies;

/** The four operations as a Java programmer would write them. All but sums fill an array. */
enum Rivals {
  LOOP {
    @Override
    void map(int[] xs, int[] out) {
      mapFrom(0, xs, out);
    }

    @Override
    int reduce(int[] xs) {
      return sumFrom(0, xs);
    }

    @Override
    void scan(int[] xs, int[] out) {
      scanFrom(0, xs, out);
    }

    @Override
    int[] histogram(int[] xs) {
      var bins = new int[BINS];
      for (int x : xs) {
        bins[x & (BINS - 1)]++;
      }
      return bins;
    }
  },

  STREAM {
    @Override
    void map(int[] xs, int[] out) {
      IntStream.range(0, xs.length).parallel().forEach(i -> out[i] = xs[i] * 3 + 1);
    }

    @Override
    int reduce(int[] xs) {
      return Arrays.stream(xs).parallel().sum();
    }

    @Override
    void scan(int[] xs, int[] out) {
      System.arraycopy(xs, 0, out, 0, xs.length);
      Arrays.parallelPrefix(out, Integer::sum);
    }

    @Override
    int[] histogram(int[] xs) {
      return Arrays.stream(xs)
          .parallel()
          .collect(
              () -> new int[BINS],
              (bins, x) -> bins[x & (BINS - 1)]++,
              (bins, more) -> Arrays.setAll(bins, i -> bins[i] + more[i]));
    }
  },

  /** On one thread. */
  VECTOR {
    @Override
    void map(int[] xs, int[] out) {
      int end = SPECIES.loopBound(xs.length);
      for (int i = 0; i < end; i += SPECIES.length()) {
        IntVector.fromArray(SPECIES, xs, i).mul(3).add(1).intoArray(out, i);
      }
      mapFrom(end, xs, out);
    }

    @Override
    int reduce(int[] xs) {
      int end = SPECIES.loopBound(xs.length);
      IntVector sums = IntVector.zero(SPECIES);
      for (int i = 0; i < end; i += SPECIES.length()) {
        sums = sums.add(IntVector.fromArray(SPECIES, xs, i));
      }
      return sums.reduceLanes(VectorOperators.ADD) + sumFrom(end, xs);
    }

    @Override
    void scan(int[] xs, int[] out) {
      int end = QUAD.loopBound(xs.length);
      IntVector carry = IntVector.zero(QUAD);
      for (int i = 0; i < end; i += QUAD.length()) {
        IntVector sums = IntVector.fromArray(QUAD, xs, i);
        sums = sums.add(sums.rearrange(BY_ONE), FROM_ONE);
        sums = sums.add(sums.rearrange(BY_TWO), FROM_TWO);
        sums.add(carry).intoArray(out, i);
        carry = carry.add(sums.rearrange(LAST));
      }
      scanFrom(end, xs, out);
    }

    /** The Vector API cannot detect lanes that meet in one bin. */
    @Override
    int[] histogram(int[] xs) {
      return LOOP.histogram(xs);
    }
  };

  private static final int BINS = 256;
  private static final VectorSpecies<Integer> SPECIES = IntVector.SPECIES_PREFERRED;
  private static final VectorSpecies<Integer> QUAD = IntVector.SPECIES_128;
  private static final VectorShuffle<Integer> BY_ONE = VectorShuffle.fromValues(QUAD, 0, 0, 1, 2);
  private static final VectorShuffle<Integer> BY_TWO = VectorShuffle.fromValues(QUAD, 0, 0, 0, 1);
  private static final VectorShuffle<Integer> LAST = VectorShuffle.fromValues(QUAD, 3, 3, 3, 3);
  private static final VectorMask<Integer> FROM_ONE = VectorMask.fromLong(QUAD, 0b1110);
  private static final VectorMask<Integer> FROM_TWO = VectorMask.fromLong(QUAD, 0b1100);

  abstract void map(int[] xs, int[] out);

  abstract int reduce(int[] xs);

  abstract void scan(int[] xs, int[] out);

  abstract int[] histogram(int[] xs);

  private static void mapFrom(int start, int[] xs, int[] out) {
    for (int i = start; i < xs.length; i++) {
      out[i] = xs[i] * 3 + 1;
    }
  }

  private static int sumFrom(int start, int[] xs) {
    int sum = 0;
    for (int i = start; i < xs.length; i++) {
      sum += xs[i];
    }
    return sum;
  }

  private static void scanFrom(int start, int[] xs, int[] out) {
    int sum = start == 0 ? 0 : out[start - 1];
    for (int i = start; i < xs.length; i++) {
      sum += xs[i];
      out[i] = sum;
    }
  }
}
