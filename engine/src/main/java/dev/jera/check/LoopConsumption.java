package dev.jera.check;

import dev.jera.check.Aliases.Memory;
import dev.jera.check.Aliases.Owner;
import dev.jera.diagnostic.Span;
import dev.jera.typed.LoopForm;
import dev.jera.typed.Pattern;
import dev.jera.typed.Term;
import dev.jera.util.Lists;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Consumption in one loop. The loop consumes the initial value of each variable that its body
 * consumes, and of each variable whose memory the body hands to one of those.
 */
final class LoopConsumption {
  private final Consumption outer;
  private final Ledger ledger;
  private final Term.Loop loop;

  LoopConsumption(Consumption outer, Term.Loop loop) {
    this.outer = outer;
    this.ledger = outer.ledger;
    this.loop = loop;
  }

  List<Aliases> check() {
    List<Aliases> initial = outer.visit(loop.initial());
    List<Aliases> array =
        switch (loop.form()) {
          case LoopForm.Count count -> outer.visit(count.bound());
          case LoopForm.Each each -> outer.visit(each.array());
          case LoopForm.While _ -> List.of();
        };
    ledger.read(loop.initial().span(), initial);

    Ledger.Frame frame = ledger.enter("loop");
    List<Aliases> entering =
        outer.parameter(loop.pattern(), symbol -> !((Binder.Local) symbol).annotated);
    outer.bind(loop.pattern(), entering);
    if (loop.form() instanceof LoopForm.Each each) {
      ledger.read(each.array().span(), array);
      outer.bind(each.element(), outer.spread(each.element().type(), Aliases.union(array)));
    } else if (loop.form() instanceof LoopForm.While form) {
      ledger.enter("loop's condition");
      outer.visit(form.condition());
      ledger.leave();
    }
    List<Aliases> leaving = outer.visit(loop.body());
    Set<Memory> consumedInBody = ledger.leave().keySet();

    List<Memory> variables = Lists.map(entering, leaf -> leaf.memory().getFirst());
    List<Boolean> consumed = Lists.map(variables, consumedInBody::contains);
    var marked = new ArrayList<>(consumed);
    outer.forEachBinder(
        loop.pattern(),
        marked,
        (binder, own) ->
            Collections.copy(own, outer.leaves.marked(binder.type(), Consumption.marks(binder))));
    for (int i = 0; i < marked.size(); i++) {
      // Published libraries put `*` on one of several variables that the loop only reads.
      boolean excused =
          loop.pattern() instanceof Pattern.Product
              && initial.get(i).memory().stream().anyMatch(memory -> memory.owner != Owner.MAKER);
      consumed.set(i, consumed.get(i) || (marked.get(i) && !excused));
    }
    spreadConsumption(variables, consumed, leaving, frame);
    outer.consume(loop.initial(), initial, consumed);
    frame.read.forEach(
        (memory, span) -> {
          if (memory.consumed != null) {
            throw Ledger.useAfterConsumption(span, memory, memory.consumed);
          }
        });
    return result(variables, consumed, initial, leaving);
  }

  private void spreadConsumption(
      List<Memory> variables, List<Boolean> consumed, List<Aliases> leaving, Ledger.Frame frame) {
    Span span = Operands.last(loop.body());
    var pending =
        new ArrayDeque<>(
            IntStream.range(0, variables.size()).filter(consumed::get).boxed().toList());
    while (!pending.isEmpty()) {
      int position = pending.remove();
      String subject =
          "the loop consumes "
              + variables.get(position).name
              + ", but its next value may share memory with ";
      Memory shared = Aliases.sharedWithOthers(leaving, position);
      if (shared != null) {
        throw Consumption.refusal(
            span, subject + "that of another of the loop's variables", shared);
      }
      for (Memory memory : leaving.get(position).memory()) {
        if (!frame.owns(memory) || memory.owner != Owner.MAKER) {
          throw Consumption.refusal(
              span, subject + memory.name + ", which the loop does not own", memory);
        }
        int source = variables.indexOf(memory);
        if (source >= 0 && !consumed.set(source, true)) {
          pending.add(source);
        }
      }
    }
  }

  /** A leaf may hold its initial value, or whatever any number of iterations hand to it. */
  private List<Aliases> result(
      List<Memory> variables,
      List<Boolean> consumed,
      List<Aliases> initial,
      List<Aliases> leaving) {
    List<Collection<Memory>> starts =
        Lists.tabulate(
            variables.size(),
            i ->
                consumed.get(i) || initial.get(i).memory().isEmpty()
                    ? List.of(
                        ledger.allocate(variables.get(i).name, variables.get(i).span, Owner.MAKER))
                    : initial.get(i).memory());
    return Lists.tabulate(
        variables.size(),
        position -> {
          var memory = new LinkedHashSet<Memory>();
          var sources = new ArrayList<>(List.of(position));
          for (int i = 0; i < sources.size(); i++) {
            int source = sources.get(i);
            memory.addAll(starts.get(source));
            for (Memory next :
                consumed.get(source) ? List.<Memory>of() : leaving.get(source).memory()) {
              int variable = variables.indexOf(next);
              if (variable < 0) {
                memory.add(next);
              } else if (!sources.contains(variable)) {
                sources.add(variable);
              }
            }
          }
          return new Aliases(memory, null);
        });
  }
}
