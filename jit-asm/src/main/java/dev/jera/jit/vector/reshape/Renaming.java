package dev.jera.jit.vector.reshape;

import dev.jera.imp.Code;
import dev.jera.imp.CodeBuilder;
import dev.jera.imp.CodeRewriter;
import dev.jera.imp.Fold;
import dev.jera.imp.Local;
import dev.jera.imp.Slot;
import dev.jera.imp.Term;
import dev.jera.imp.Usage;
import dev.jera.util.Lists;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Copies code, with new locals for some of its own. */
public final class Renaming extends CodeRewriter {
  private final Map<Slot, Local> fresh = new HashMap<>();

  public Renaming(Collection<? extends Slot> slots) {
    for (Slot slot : slots) {
      if (slot instanceof Local local) {
        fresh.put(local, new Local(local.name(), local.type()));
      }
    }
  }

  /** Writes one application of a fold's operator, and gives its results. */
  static List<Local> step(
      CodeBuilder out, Fold fold, List<? extends Term> left, List<? extends Term> right) {
    var copy =
        new Renaming(
            Lists.<Slot>concat(
                Lists.concat(fold.accumulators(), fold.operands()),
                Usage.of(fold.step()).written()));
    List<Local> results = Lists.map(fold.accumulators(), copy::local);
    Lists.<Local, Term>pairwise(results, left, out::assign);
    out.emit(new Code.Combine(copy.fold(fold), List.copyOf(right)));
    return results;
  }

  @Override
  public Local local(Local local) {
    return fresh.getOrDefault(local, local);
  }
}
