package dev.jera.interpret;

/** The values of one activation of a function. A slot holds a word or an array. */
final class Registers {
  final long[] words;
  final View[] arrays;

  /** Starts from the function's literals. */
  Registers(long[] literals) {
    words = literals.clone();
    arrays = new View[literals.length];
  }

  long[] words(int[] slots) {
    var values = new long[slots.length];
    for (int i = 0; i < slots.length; i++) {
      values[i] = words[slots[i]];
    }
    return values;
  }

  /** Copies slots, in order, from this or another activation. */
  void load(int[] to, Registers source, int[] from) {
    for (int i = 0; i < to.length; i++) {
      words[to[i]] = source.words[from[i]];
      arrays[to[i]] = source.arrays[from[i]];
    }
  }
}
