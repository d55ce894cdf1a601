package dev.jera.gpu.kernel;

import dev.jera.gpu.kernel.Step.Address;
import dev.jera.gpu.kernel.Step.Assign;
import dev.jera.gpu.kernel.Step.Load;
import dev.jera.gpu.kernel.Step.Point;
import dev.jera.gpu.kernel.Step.Reserve;
import dev.jera.gpu.kernel.Step.Store;
import dev.jera.imp.Local;
import dev.jera.imp.Pointer;
import dev.jera.imp.Term;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Replaces each private array that is only ever indexed by literals with locals. */
final class Registers {
  private final Set<Pointer> inMemory = new HashSet<>();
  private final Map<Element, Local> registers = new HashMap<>();

  private record Element(Pointer array, long index) {}

  private Registers() {}

  static List<Step> run(List<Step> body) {
    var pass = new Registers();
    Steps.walk(body, pass::survey);
    return pass.rewrite(body);
  }

  private void survey(Step step) {
    Address address = Steps.address(step);
    if (step instanceof Point(Pointer target, Pointer source)) {
      inMemory.add(target);
      inMemory.add(source);
    } else if (address != null && !(address.index() instanceof Term.Literal)) {
      inMemory.add(address.pointer());
    }
  }

  private List<Step> rewrite(List<Step> body) {
    var steps = new ArrayList<Step>();
    for (Step step : body) {
      if (step instanceof Load load && isPromoted(load.address().pointer())) {
        steps.add(new Assign(load.targets().getFirst(), register(load.address())));
      } else if (step instanceof Store store && isPromoted(store.address().pointer())) {
        steps.add(new Assign(register(store.address()), store.values().getFirst()));
      } else if (!(step instanceof Reserve reserve && isPromoted(reserve.target()))) {
        steps.add(Steps.withBodies(step, this::rewrite));
      }
    }
    return steps;
  }

  private boolean isPromoted(Pointer pointer) {
    return pointer.space() == Pointer.Space.PRIVATE && !inMemory.contains(pointer);
  }

  private Local register(Address address) {
    Pointer array = address.pointer();
    return registers.computeIfAbsent(
        new Element(array, address.offset()), _ -> new Local(array.name(), array.element()));
  }
}
