package dev.jera.util;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;

/** List operations that compiler passes use on every other line. Results are not to be changed. */
public final class Lists {
  private Lists() {}

  public static <A, B> List<B> map(Collection<? extends A> items, Function<A, ? extends B> change) {
    var changed = new ArrayList<B>(items.size());
    for (A item : items) {
      changed.add(change.apply(item));
    }
    return changed;
  }

  public static <A, B> List<B> flatMap(
      Collection<? extends A> items, Function<A, ? extends Collection<? extends B>> expand) {
    var expanded = new ArrayList<B>();
    for (A item : items) {
      expanded.addAll(expand.apply(item));
    }
    return expanded;
  }

  public static <A> List<A> filter(Collection<? extends A> items, Predicate<A> keep) {
    var kept = new ArrayList<A>(items);
    kept.removeIf(keep.negate());
    return kept;
  }

  public static <A, B, C> List<C> zip(
      List<? extends A> left, List<? extends B> right, BiFunction<A, B, ? extends C> join) {
    var joined = new ArrayList<C>(left.size());
    Lists.<A, B>pairwise(left, right, (a, b) -> joined.add(join.apply(a, b)));
    return joined;
  }

  /** Visits the pairs of two lists, which must be equally long. */
  public static <A, B> void pairwise(
      List<? extends A> left, List<? extends B> right, BiConsumer<A, B> action) {
    if (left.size() != right.size()) {
      throw new IllegalArgumentException("cannot pair " + left + " with " + right);
    }
    for (int i = 0; i < left.size(); i++) {
      action.accept(left.get(i), right.get(i));
    }
  }

  public static <A> List<A> concat(Collection<? extends A> first, Collection<? extends A> second) {
    var both = new ArrayList<A>(first);
    both.addAll(second);
    return both;
  }

  public static <A> List<A> drop(List<A> items, int count) {
    return items.subList(count, items.size());
  }

  public static <A> List<A> tabulate(int count, IntFunction<? extends A> make) {
    var items = new ArrayList<A>(count);
    for (int i = 0; i < count; i++) {
      items.add(make.apply(i));
    }
    return items;
  }
}
