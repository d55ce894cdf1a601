package dev.jera.imp;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The pointers of some code without calls, grouped by the aliases between them. */
public final class PointerGroups {
  private final Map<Pointer, Set<Pointer>> groups = new HashMap<>();
  private final Set<Pointer> written = new HashSet<>();

  private final Set<Pointer> exchanged = new HashSet<>();

  public PointerGroups(List<Code> block) {
    new CodeWalker() {
      @Override
      public void code(Code code) {
        if (code instanceof Code.Alias(Pointer target, Pointer source)) {
          var joined = new LinkedHashSet<>(of(source));
          joined.addAll(of(target));
          joined.forEach(member -> groups.put(member, joined));
        } else if (code instanceof Code.Store store) {
          written.add(store.pointer());
        } else if (code instanceof Code.Atomic atomic) {
          written.add(atomic.pointer());
          if (atomic.access() == Code.Access.EXCHANGE) {
            exchanged.add(atomic.pointer());
          }
        }
        super.code(code);
      }
    }.block(block);
  }

  /** The pointer and all that the code may make name the same block. */
  public Set<Pointer> of(Pointer pointer) {
    return groups.getOrDefault(pointer, Set.of(pointer));
  }

  /** Whether the code makes an atomic exchange through the pointer, as it does to free a lock. */
  public boolean isExchanged(Pointer pointer) {
    return exchanged.contains(pointer);
  }

  /** Whether the code stores through any pointer of the group. */
  public boolean isWritten(Pointer pointer) {
    return of(pointer).stream().anyMatch(written::contains);
  }
}
