package dev.jera.lower.grid;

import static dev.jera.imp.Terms.literal;

import dev.jera.imp.Code;
import dev.jera.imp.CodeWalker;
import dev.jera.imp.Local;
import dev.jera.imp.Pointer;
import dev.jera.imp.Slot;
import dev.jera.imp.Term;
import dev.jera.imp.Usage;
import dev.jera.lower.View;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Passes scalars through memory where a kernel takes more than drivers have room for. */
final class Arguments {
  /** Every OpenCL device takes 128, of which the back end adds a few. */
  private static final int MOST = 100;

  private Arguments() {}

  /** Writes the host's part, and gives the kernel's new body. */
  static List<Code> fit(Grid grid, List<Code> body) {
    List<Slot> free = Usage.of(body).free();
    if (free.size() <= MOST) {
      return body;
    }
    // The back end lays out shared memory from the arguments.
    var sizes = new ArrayList<Term>();
    new CodeWalker() {
      @Override
      public void code(Code code) {
        sizes.addAll(code instanceof Code.Allocate allocate ? allocate.shape() : List.of());
        super.code(code);
      }
    }.block(body);
    List<Local> spilled =
        free.reversed().stream()
            .filter(Local.class::isInstance)
            .map(Local.class::cast)
            .filter(local -> !sizes.contains(local))
            .sorted(
                Comparator.comparing(
                    local -> local.type() == Primitive.I64 || local.type() == Primitive.BOOL))
            .limit(free.size() - MOST)
            .toList();
    List<Term> words = Words.split(spilled);
    View block = grid.allocate(Pointer.Space.GLOBAL, Primitive.U32, literal(words.size()));
    var cells = new Cells(grid.code, Lists.tabulate(words.size(), i -> block.at(literal(i))));
    cells.store(words);
    return grid.code.block(
        () -> {
          grid.code.assign(spilled, Words.join(Lists.map(spilled, Local::type), cells.load()));
          grid.code.emit(body);
        });
  }
}
