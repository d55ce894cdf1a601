package dev.jera.jit.vector;

import dev.jera.imp.Code;
import dev.jera.imp.Folds;
import dev.jera.jit.bytecode.HotSpot;
import dev.jera.jit.emit.Foreign;
import dev.jera.jit.emit.KernelSource;
import dev.jera.jit.execute.BoxCode;
import dev.jera.jit.vector.emit.Species;
import dev.jera.jit.vector.emit.VectorMethod;
import dev.jera.jit.vector.machine.Library;
import dev.jera.jit.vector.reshape.Transposer;
import dev.jera.jit.vector.widen.LaneCode;
import dev.jera.jit.vector.widen.Widener;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * The vector version of a kernel.
 *
 * @param driver scalar code that calls the methods
 * @param lanes for each range, the lanes of a loop along it, or 1
 * @param packsBoxes see {@link BoxCode#packsBoxes}
 */
record VectorKernel(
    BoxCode driver, List<VectorMethod> methods, List<Integer> lanes, boolean packsBoxes) {
  /** Tests set this to try the code that other machines get. */
  static final String BYTES_PROPERTY = "jera.vectorBytes";

  /** A leaf's size is known only once it is emitted, with all that it passes through the frame. */
  private static final int MOST_FAILURES = 3;

  static int vectorBytes() {
    return Integer.getInteger(BYTES_PROPERTY, Species.preferredBytes());
  }

  static VectorKernel build(KernelSource kernel, Plan plan, boolean fuses) {
    for (int failures = 0; ; failures++) {
      VectorKernel built = build(kernel, plan, fuses, failures);
      if (failures == MOST_FAILURES || built.methods.stream().allMatch(VectorMethod::fits)) {
        return built;
      }
    }
  }

  private static VectorKernel build(KernelSource kernel, Plan plan, boolean fuses, int failures) {
    int vectorBytes = vectorBytes();
    int room = HotSpot.COMPILES_HUGE_METHODS && !VectorMethod.needsApi() ? 2 : 1;
    var library = new Library(kernel.launch().kernel().name(), room, failures);
    List<LaneCode> loops = new ArrayList<>();
    Function<LaneCode, List<Code>> widen =
        code ->
            Widener.run(code.withBody(new Folds(fuses).block(code.body())), vectorBytes, library);
    List<Code> driver =
        plan.vector(
            vectorBytes,
            code -> {
              loops.add(code);
              return widen.apply(code);
            },
            (body, updated) -> library.outline(Vectoriser.fused(body, fuses), updated));
    for (Transposer transposer : Transposer.calledBy(Lists.flatMap(loops, LaneCode::body))) {
      library.add(transposer.procedure(vectorBytes, widen));
    }
    var linkage = new VectorLinkage(kernel.linkage(), library);
    var source = new KernelSource(linkage, kernel.launch(), kernel.parameters());
    return new VectorKernel(
        source.scalar(
            Lists.concat(library.frame().allocation(), Vectoriser.fused(driver, fuses)),
            Foreign.NONE),
        linkage.methods(),
        Lists.map(kernel.launch().ranges(), range -> plan.lanesAlong(range, vectorBytes)),
        kernel.launch().ranges().size() == 2
            && plan.isBlockedAlong(kernel.launch().ranges().getFirst()));
  }

  /** Whether each side of the box has a point for every lane. */
  boolean fills(long[] box) {
    return IntStream.range(0, lanes.size())
        .allMatch(range -> box[2 * range + 1] - box[2 * range] >= lanes.get(range));
  }

  boolean isCompiled() {
    return methods.stream().allMatch(VectorMethod::isCompiled);
  }
}
