package dev.jera.differentiate;

import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;

/**
 * Writes a random Futhark function from {@code [n]f64} to {@code [n]f64}, for an {@code n} of at
 * least 3. Its values stay small, and it is smooth almost everywhere.
 *
 * <p>In a template, {@code $s}, {@code $a}, {@code $m} and {@code $i} stand for a scalar, an array,
 * a matrix and an index. Between braces, the variables {@code S}, {@code T}, {@code A} and {@code
 * I} that the template has bound may be used too.
 */
final class RandomFunction {
  private static final List<String> SCALARS =
      List.of(
          "$s + $s",
          "$s - $s",
          "$s * f64.sin $s",
          "$s / (2 + f64.cos $s)",
          "f64.atan2 $s (2 + f64.tanh $s)",
          "(2 + f64.sin $s) ** f64.erf $s",
          "f64.hypot 1 $s",
          "f64.lgamma (3 + f64.atan $s)",
          "f64.max $s (0.1234 + $s)",
          "if $s < 0.4321 then $s else $s",
          "if $i == 1 then $a[$i] else $s",
          "let S = $s in {S S * f64.cos $s}",
          "let A = $a in {A $s + A[$i]}",
          "$m[$i, $i]",
          "f64.sum $a / 3",
          "f64.sum $a[1:] / 3",
          "f64.product (map f64.sin $a)",
          "f64.maximum $a",
          "f64.minimum (tabulate n (\\I -> {I $s}))",
          "reduce (\\p q -> p + q + p * q) 0 (map (\\p -> f64.sin p / 2) $a)",
          "let S = 2 + f64.sin $s in reduce (\\p q -> p + q + p * q / S) 0 (map f64.cos $a) / 9",
          "loop S = $s for I < n do f64.sin {SI $s}",
          "(loop (S, k) = ($s, 0) while k < 2i32 do (f64.tanh {S $s}, k + 1)).0",
          "f64.sum (loop ps = [$s] for k < 2i32 do map f64.sin ps ++ [$s * ps[0]])",
          "jvp (\\S -> {S S * f64.sin $s}) $s $s",
          "vjp (\\S -> {S S * f64.sin $s}) $s $s");

  private static final List<String> ARRAYS =
      List.of(
          "map (\\S -> {S $s}) $a",
          "map2 (\\S T -> {ST $s}) $a $a",
          "tabulate n (\\I -> {I $s})",
          "let A = $a in tabulate n (\\I -> if I > 0 then A[I - 1] * {I $s} else A[n - 1 - I])",
          "replicate n $s",
          "reverse $a",
          "rotate 1 $a",
          "sized n ($a[2:] ++ $a[:2])",
          "$m[$i]",
          "$m[:, $i]",
          "map (\\A -> {A $s}) $m",
          "reduce (map2 (+)) (replicate n 0) $m",
          "reduce (map2 (*)) (replicate n 1) (map (map f64.cos) $m)",
          "copy $a with [$i] = $s",
          "if $s < 0.4321 then $a else $a",
          "scan (+) 0 $a",
          "scan (*) 1 (map f64.sin $a)",
          "map (.1) (scan (\\(p, q) (r, t) -> (p * r, q * r + t)) (1, 0) (zip (map f64.sin $a)"
              + " $a))",
          "scatter (copy $a) (tabulate n (\\k -> 2 * k - 1)) $a",
          "reduce_by_index (copy $a) (+) 0 (tabulate n (\\k -> k % 3 - 1)) $a",
          "reduce_by_index (copy $a) (*) 1 (tabulate n (\\k -> k % 3 - 1)) (map f64.sin $a)",
          "reduce_by_index (copy $a) f64.max f64.lowest (tabulate n (% 2)) (map (+ 0.0123) $a)",
          "hist (\\p q -> p + q - p * q) 0 n (tabulate n (\\k -> k % 3 - 1)) (map f64.sin $a)",
          "loop A = $a for k < 2i32 do map f64.sin {A $a}",
          "loop A = copy $a for I < n do let S = f64.sin {AI $s} in A with [I] = S",
          "vjp (\\A -> {A $s}) $a 0.5",
          "jvp (\\A -> {A $a}) $a $a");

  private static final List<String> MATRICES =
      List.of(
          "map (\\S -> {S $a}) $a",
          "tabulate n (\\I -> {I $a})",
          "replicate n $a",
          "transpose $m",
          "unflatten (reverse (flatten $m))",
          "copy $m with [$i] = copy $a",
          "scan (map2 (*)) (replicate n 1) (map (map f64.cos) $m)");

  private final SplittableRandom random;
  private int names;

  RandomFunction(long seed) {
    random = new SplittableRandom(seed);
  }

  String write(int depth) {
    return "def f [n] (A0: [n]f64) : [n]f64 = " + expression('a', depth, List.of("A0"));
  }

  private String expression(char kind, int depth, List<String> scope) {
    if (kind == 'i') {
      String index = variable(scope, "I").orElse("1");
      return pick(List.of(index, index, "0", "(n - 1 - " + index + ")", "(" + index + " * 2 % n)"));
    }
    if (depth <= 0) {
      String array = variable(scope, "[A]").orElseThrow();
      return switch (kind) {
        case 'a' -> array;
        case 'm' -> "(map (\\p -> map (* p) " + array + ") A0)";
        default ->
            variable(scope, "[ST]")
                .filter(_ -> random.nextBoolean())
                .orElseGet(() -> "(" + array + "[" + expression('i', 0, scope) + "])");
      };
    }
    String template = pick(kind == 's' ? SCALARS : kind == 'a' ? ARRAYS : MATRICES);
    return "(" + fill(template, depth, scope) + ")";
  }

  private String fill(String template, int depth, List<String> scope) {
    int suffix = ++names;
    var text = new StringBuilder();
    List<String> visible = scope;
    for (int at = 0; at < template.length(); at++) {
      char next = template.charAt(at);
      switch (next) {
        case '$' ->
            text.append(expression(template.charAt(++at), depth - 1 - random.nextInt(2), visible));
        case 'S', 'T', 'A', 'I' -> text.append(next).append(suffix);
        case '{' -> {
          visible = new ArrayList<>(scope);
          while (template.charAt(++at) != ' ') {
            visible.add("" + template.charAt(at) + suffix);
          }
        }
        case '}' -> visible = scope;
        default -> text.append(next);
      }
    }
    return text.toString();
  }

  /** Prefers the innermost, which would otherwise mostly go unused. */
  private Optional<String> variable(List<String> scope, String initial) {
    List<String> fitting = Lists.filter(scope, (String name) -> name.matches(initial + "\\d+"));
    return fitting.isEmpty()
        ? Optional.empty()
        : Optional.of(random.nextBoolean() ? fitting.getLast() : pick(fitting));
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
