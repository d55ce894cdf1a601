package dev.jera.lower.grid;

import dev.jera.imp.Code;
import dev.jera.imp.CodeRewriter;
import dev.jera.imp.Pointer;
import dev.jera.imp.PointerGroups;
import dev.jera.imp.Slot;
import dev.jera.imp.Usage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Gives a shared array the memory of a like one that its block finished with before a barrier. */
final class SharedReuse {
  private SharedReuse() {}

  static List<Code> run(List<Code> body) {
    if (!body.contains(Code.Synchronise.BARRIER)) {
      return body;
    }
    var groups = new PointerGroups(body);
    var lastUse = new HashMap<Pointer, Integer>();
    for (int i = 0; i < body.size(); i++) {
      for (Slot slot : Usage.of(body.subList(i, i + 1)).read()) {
        if (slot instanceof Pointer pointer) {
          for (Pointer member : groups.of(pointer)) {
            lastUse.put(member, i);
          }
        }
      }
    }
    Set<Slot> own = Usage.of(body).written();
    var owners = new ArrayList<Code.Allocate>();
    var replacements = new HashMap<Pointer, Pointer>();
    int barrier = -1;
    for (int i = 0; i < body.size(); i++) {
      barrier = body.get(i) == Code.Synchronise.BARRIER ? i : barrier;
      if (body.get(i) instanceof Code.Allocate wanted
          && wanted.target().space() == Pointer.Space.SHARED
          && own.containsAll(groups.of(wanted.target()))) {
        int passed = barrier;
        Optional<Pointer> free =
            owners.stream()
                .filter(
                    owner ->
                        isLike(owner, wanted)
                            && lastUse.getOrDefault(owner.target(), Integer.MAX_VALUE) < passed)
                .map(Code.Allocate::target)
                .findFirst();
        if (free.isPresent()) {
          replacements.put(wanted.target(), free.orElseThrow());
          lastUse.put(free.orElseThrow(), lastUse.getOrDefault(wanted.target(), i));
        } else {
          owners.add(wanted);
        }
      }
    }
    return new CodeRewriter() {
      @Override
      public Pointer pointer(Pointer pointer) {
        return replacements.getOrDefault(pointer, pointer);
      }
    }.block(body);
  }

  private static boolean isLike(Code.Allocate a, Code.Allocate b) {
    return a.target().element() == b.target().element() && a.shape().equals(b.shape());
  }
}
