package dev.jera.jit.vector.reshape;

import dev.jera.imp.Code;
import dev.jera.imp.CodeWalker;
import dev.jera.imp.Pointer;
import dev.jera.imp.Term;
import dev.jera.imp.Usage;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What a loop's body does to memory. A block that a kernel writes has one name there, unless the
 * body itself gives it another.
 */
public final class Effects extends CodeWalker {
  final Set<Pointer> loaded = new HashSet<>();
  final Set<Pointer> stored = new HashSet<>();

  /** Those that are used in any other way. */
  final Set<Pointer> passed = new HashSet<>();

  private final List<Code.Alias> aliases = new ArrayList<>();

  Effects(List<Code> body) {
    block(body);
  }

  /**
   * Whether running an iteration a second time, after later ones, changes nothing but reductions.
   */
  static boolean isRepeatable(Code.For loop) {
    var effects = new Effects(loop.body());
    effects.stored.removeAll(effects.names(loop.scratch()));
    return Collections.disjoint(effects.stored, effects.loaded)
        && Collections.disjoint(effects.stored, effects.aliased())
        && !Usage.contains(
            loop.body(), code -> code instanceof Code.Serial || code instanceof Code.Call)
        && Carry.folds(loop).stream().allMatch(Carry::canSkipLanes);
  }

  /** Why the loop cannot go in lanes, as far as its memory shows. */
  static Optional<String> obstacle(Code.For loop) {
    var effects = new Effects(loop.body());
    Set<Pointer> scratch = effects.names(loop.scratch());
    boolean mixed =
        effects.aliases.stream()
            .anyMatch(
                alias -> scratch.contains(alias.target()) && !scratch.contains(alias.source()));
    return mixed || !Collections.disjoint(scratch, effects.passed)
        ? Optional.of("an iteration's own array is not always used as one")
        : Optional.empty();
  }

  /** The pointers, and all that may come to name their blocks. */
  Set<Pointer> names(List<Pointer> blocks) {
    Set<Pointer> names = new LinkedHashSet<>(blocks);
    for (int known = -1; known < names.size(); ) {
      known = names.size();
      aliases.stream()
          .filter(alias -> names.contains(alias.source()))
          .forEach(alias -> names.add(alias.target()));
    }
    return names;
  }

  Set<Pointer> aliased() {
    Set<Pointer> aliased = new HashSet<>();
    aliases.forEach(alias -> aliased.addAll(List.of(alias.source(), alias.target())));
    return aliased;
  }

  @Override
  public void code(Code code) {
    switch (code) {
      case Code.Store store -> stored.add(store.pointer());
      case Code.Alias alias -> aliases.add(alias);
      case Code.Atomic atomic -> passed.add(atomic.pointer());
      case Code.Call call ->
          call.arguments().stream()
              .filter(Pointer.class::isInstance)
              .forEach(slot -> passed.add((Pointer) slot));
      default -> {}
    }
    super.code(code);
  }

  @Override
  public void term(Term term) {
    if (term instanceof Term.Load load) {
      loaded.add(load.pointer());
    }
    super.term(term);
  }
}
