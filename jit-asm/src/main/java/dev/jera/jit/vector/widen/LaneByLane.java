package dev.jera.jit.vector.widen;

import static dev.jera.imp.Terms.add;
import static dev.jera.imp.Terms.convert;
import static dev.jera.imp.Terms.literal;
import static dev.jera.imp.Terms.multiply;

import dev.jera.imp.Code;
import dev.jera.imp.Local;
import dev.jera.imp.Slot;
import dev.jera.imp.Term;
import dev.jera.imp.Usage;
import dev.jera.jit.vector.analysis.Spread;
import dev.jera.jit.vector.machine.Frame;
import dev.jera.jit.vector.machine.Library;
import dev.jera.util.Lists;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * Runs scalar code for each running lane in turn. It becomes a procedure of its own, which keeps
 * the vector method small and gives the scalar code a profile; vectors pass through the frame.
 */
final class LaneByLane {
  private final State state;
  private final Library library;
  private final Contiguous memory;
  private final LaneLoops loops;

  LaneByLane(State state, Library library, Contiguous memory) {
    this.state = state;
    this.library = library;
    this.memory = memory;
    this.loops = new LaneLoops(state, library);
  }

  Wide compute(Term term) {
    return compute(term, this::run);
  }

  Wide computeOften(Term term) {
    return compute(term, this::runOften);
  }

  private Wide compute(Term term, BiConsumer<List<Code>, List<Local>> runner) {
    Local result = state.variation.temporary(term.type(), Spread.VARYING);
    runner.accept(List.of(new Code.Assign(result, term)), List.of(result));
    return state.vector(result);
  }

  /** The outputs are the varying locals that the code may assign and that are wanted afterwards. */
  void run(List<Code> body, List<Local> outputs) {
    run(body, outputs, loops::call);
  }

  /** The same for code that every strip runs, which is worth a place in the leaf if it is plain. */
  void runOften(List<Code> body, List<Local> outputs) {
    run(body, outputs, LaneLoops.mayInline(body) ? loops::inline : loops::call);
  }

  private void run(List<Code> body, List<Local> outputs, Consumer<LaneLoops.Turn> repeat) {
    Set<Slot> inputs = new LinkedHashSet<>(Usage.of(body).free());
    inputs.addAll(Lists.filter(outputs, state::hasVector));
    Map<Local, Frame.Place> places = new HashMap<>();
    repeat.accept(
        (code, lane) -> {
          for (Slot slot : inputs) {
            if (slot instanceof Local local && !state.variation.of(local).isUniform()) {
              code.assign(local, handOver(local, lane, places));
            }
          }
          code.emit(body);
          for (Local output : outputs) {
            Frame.Place place = places.computeIfAbsent(output, this::reserve);
            code.store(place.pointer(), add(literal(place.index()), lane), output);
          }
        });
    for (Local output : outputs) {
      Frame.Place place = places.computeIfAbsent(output, this::reserve);
      state.set(output, memory.load(place.pointer(), literal(place.index())));
    }
  }

  /** The term by which the procedure finds one lane of a local. */
  private Term handOver(Local local, Term lane, Map<Local, Frame.Place> places) {
    Spread spread = state.variation.of(local);
    if (spread.isLinear()) {
      Term distance = multiply(state.stride(local), convert(local.type(), lane));
      return add(state.variation.firstLane(local), distance);
    }
    Frame.Place place = places.computeIfAbsent(local, this::reserve);
    memory.store(place.pointer(), literal(place.index()), state.vector(local));
    return new Term.Load(place.pointer(), add(literal(place.index()), lane));
  }

  private Frame.Place reserve(Local local) {
    return library.frame().reserve(local.type(), state.registers.lanes());
  }
}
