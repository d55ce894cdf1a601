package dev.jera.lower.grid;

import dev.jera.imp.Code;
import dev.jera.imp.CodeRewriter;
import dev.jera.imp.CodeWalker;
import dev.jera.imp.Local;
import dev.jera.imp.Pointer;
import dev.jera.imp.Procedure;
import dev.jera.imp.Slot;
import dev.jera.imp.Term;
import dev.jera.imp.Usage;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Leaves the results of whole reductions on the device where only later kernels want them. Those
 * kernels repeat the few scalar operations that the host would have done, and the host does not
 * wait.
 */
final class Residence extends CodeRewriter {
  /** The most operations that each thread repeats for one value. */
  private static final int DEAREST = 48;

  private final Set<Pointer> totals;
  private final Map<Slot, Integer> assignments = new HashMap<>();

  /** The host's assignments, in order. */
  private final List<Code.Assign> candidates = new ArrayList<>();

  private final Set<Slot> onHost = new HashSet<>();

  /** The cost of each local that stays on the device. */
  private final Map<Slot, Integer> costs = new HashMap<>();

  private final Map<Slot, Term> recipes = new HashMap<>();

  private Residence(Set<Pointer> totals) {
    this.totals = totals;
  }

  /** The totals are blocks that nothing writes once the host may read them. */
  static Procedure run(Procedure procedure, Set<Pointer> totals) {
    var pass = new Residence(totals);
    pass.onHost.addAll(procedure.results());
    pass.survey(procedure.body());
    pass.choose();
    return pass.costs.isEmpty() ? procedure : procedure.withBody(pass.block(procedure.body()));
  }

  private void survey(List<Code> body) {
    new CodeWalker() {
      @Override
      public void code(Code code) {
        if (code instanceof Code.Assign assign) {
          candidates.add(assign);
          write(assign.target());
        } else if (code instanceof Code.GridLaunch launch) {
          terms(List.of(launch.blocks(), launch.threads()));
        } else {
          super.code(code);
        }
      }

      @Override
      protected void read(Slot slot) {
        onHost.add(slot);
      }

      @Override
      protected void write(Slot slot) {
        assignments.merge(slot, 1, Integer::sum);
      }
    }.block(body);
  }

  /** Each round finds more that the host needs, until what is left is cheap enough. */
  private void choose() {
    for (int known = -1; known != onHost.size(); ) {
      known = onHost.size();
      for (Code.Assign assign : candidates.reversed()) {
        if (isReassigned(assign.target()) || onHost.contains(assign.target())) {
          onHost.add(assign.target());
          onHost.addAll(read(assign.value()));
        }
      }
      costs.clear();
      for (Code.Assign assign :
          Lists.filter(candidates, candidate -> !onHost.contains(candidate.target()))) {
        Set<Slot> read = read(assign.value());
        boolean loads = read.stream().anyMatch(Pointer.class::isInstance);
        boolean isTotal =
            assign.value() instanceof Term.Load load && totals.contains(load.pointer());
        int cost = 1 + read.stream().mapToInt(slot -> costs.getOrDefault(slot, 0)).sum();
        if ((loads && !isTotal) || cost > DEAREST) {
          onHost.add(assign.target());
        } else if (isTotal || cost > 1) {
          costs.put(assign.target(), cost);
        }
      }
    }
  }

  private boolean isReassigned(Slot slot) {
    return assignments.getOrDefault(slot, 0) > 1;
  }

  private static Set<Slot> read(Term term) {
    return Usage.in(walker -> walker.term(term)).read();
  }

  @Override
  public void code(Code code) {
    if (code instanceof Code.Assign(Local target, Term value) && costs.containsKey(target)) {
      var frozen = new HashMap<Local, Local>();
      for (Slot slot : Lists.filter(read(value), this::isReassigned)) {
        frozen.put((Local) slot, out.local(slot.name(), (Local) slot));
      }
      recipes.put(target, substitute(value, frozen));
    } else if (code instanceof Code.GridLaunch launch) {
      List<Code> prologue =
          out.block(() -> recall(Usage.of(launch.body()).free(), new HashSet<>()));
      out.emit(
          new Code.GridLaunch(
              launch.kernel(),
              launch.blocks(),
              launch.threads(),
              Lists.concat(prologue, launch.body())));
    } else {
      super.code(code);
    }
  }

  private void recall(Collection<Slot> wanted, Set<Slot> recalled) {
    for (Slot slot : wanted) {
      Term recipe = recipes.get(slot);
      if (recipe != null && recalled.add(slot)) {
        recall(read(recipe), recalled);
        out.assign((Local) slot, recipe);
      }
    }
  }

  private static Term substitute(Term term, Map<Local, Local> replacements) {
    return new CodeRewriter() {
      @Override
      public Local local(Local local) {
        return replacements.getOrDefault(local, local);
      }
    }.term(term);
  }
}
