package dev.jera.jit.vector.reshape;

import dev.jera.imp.Code;
import dev.jera.imp.CodeRewriter;
import dev.jera.imp.Local;
import dev.jera.imp.Slot;
import dev.jera.imp.Term;
import dev.jera.imp.Usage;
import dev.jera.jit.vector.analysis.ScalarCosts;
import dev.jera.jit.vector.analysis.Variation;
import dev.jera.loops.Parts;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Sets aside what has no vector form. Calls, and sides of branches that allocate or need
 * double-width products, are marked to run lane by lane. Tables leave the loop.
 */
final class Isolation extends CodeRewriter {
  final List<Code> tables = new ArrayList<>();

  private final Variation variation;

  Isolation(Variation variation) {
    this.variation = variation;
  }

  /** Why a loop's body cannot go in lanes, as far as its statements show. */
  static Optional<String> obstacle(List<Code> body) {
    long ordered =
        body.stream()
            .filter(code -> Usage.contains(List.of(code), Code.Serial.class::isInstance))
            .count();
    if (ordered > 1
        || Usage.contains(
            body,
            code -> isLoop(code) && Usage.contains(List.of(code), Code.Serial.class::isInstance))) {
      return Optional.of("an iteration updates shared bins more than once");
    }
    return allocates(body)
        ? Optional.of("an iteration allocates memory or waits for another thread")
        : Optional.empty();
  }

  @Override
  public void code(Code code) {
    switch (code) {
      case Code.Table _ -> tables.add(code);
      case Code.Serial serial -> out.emit(new Code.Serial(new CodeRewriter().block(serial.body())));
      case Code.Call _ -> out.emit(new Code.Serial(List.of(copy(code))));
      case Code.If branch -> {
        boolean diverges = !variation.of(branch.condition()).isUniform();
        boolean overridden = diverges && ScalarCosts.isRare(branch.then()) && isDefault(branch);
        if (overridden) {
          out.emit(block(branch.otherwise()));
        }
        out.emit(
            new Code.If(
                branch.condition(),
                side(branch.then(), diverges),
                overridden ? List.of() : side(branch.otherwise(), diverges)));
      }
      default -> super.code(code);
    }
  }

  /** Whether the second side may run first, in all lanes, since the first undoes what it does. */
  private boolean isDefault(Code.If branch) {
    Set<Slot> read =
        Usage.of(List.of(new Code.If(branch.condition(), branch.then(), List.of()))).read();
    List<Local> replaced =
        Lists.flatMap(
            branch.then(),
            code -> code instanceof Code.Assign assign ? List.of(assign.target()) : List.of());
    return branch.otherwise().stream()
        .allMatch(
            code ->
                code instanceof Code.Assign(Local target, Term value)
                    && Parts.everywhere(value, Parts::isTotal)
                    && !read.contains(target)
                    && (replaced.contains(target) || !variation.extents().isMutable(target)));
  }

  private List<Code> side(List<Code> side, boolean diverges) {
    return allocates(side) || (diverges && ScalarCosts.isRare(side))
        ? List.of(new Code.Serial(new CodeRewriter().block(side)))
        : block(side);
  }

  /** Whether the block does so outside the branches that can be set aside. */
  private static boolean allocates(List<Code> block) {
    return block.stream()
        .anyMatch(
            code ->
                switch (code) {
                  case Code.For loop -> allocates(loop.body());
                  case Code.While loop -> allocates(loop.body());
                  case Code.Combine combine ->
                      Usage.contains(combine.fold().step(), Isolation::isService);
                  default -> isService(code) && !(code instanceof Code.Call);
                });
  }

  private static boolean isService(Code code) {
    return switch (code) {
      case Code.Allocate _,
          Code.Mark _,
          Code.Release _,
          Code.Atomic _,
          Code.Synchronise _,
          Code.Launch _,
          Code.Call _ ->
          true;
      default -> false;
    };
  }

  private static boolean isLoop(Code code) {
    return code instanceof Code.For || code instanceof Code.While;
  }
}
