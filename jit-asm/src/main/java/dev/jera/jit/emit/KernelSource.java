package dev.jera.jit.emit;

import dev.jera.imp.Code;
import dev.jera.imp.Local;
import dev.jera.imp.Slot;
import dev.jera.jit.bytecode.MethodBuilder;
import dev.jera.jit.execute.BoxCode;
import dev.jera.loops.Loops;
import dev.jera.loops.Nests;
import dev.jera.util.Lists;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * A CPU kernel that is ready to be emitted.
 *
 * @param parameters the slots that it takes from the host, in the order of its arguments
 */
public record KernelSource(Linkage linkage, Code.Launch launch, List<Slot> parameters) {
  /** The same kernel, rewritten. */
  public KernelSource with(Code.Launch rewritten) {
    return new KernelSource(linkage, rewritten, parameters);
  }

  /** The kernel as scalar code, split as far as it needs. */
  public BoxCode scalar() {
    return scalar(launch.body(), Foreign.NONE);
  }

  /** The same for another body, which takes no more from the host. */
  public BoxCode scalar(List<Code> body, Foreign foreign) {
    String name = launch.kernel().name();
    List<Code> prepared = Loops.forScalarCode(body);
    return Split.emit(
            linkage,
            foreign,
            name,
            Nests.longLoops(prepared),
            () -> linkage.assembly().method(name, BoxCode.class),
            emitter -> {
              receive(emitter);
              emitter.block(prepared);
            })
        .load();
  }

  /**
   * Another implementation of the kernel, in one method, or nothing if that is too large. When the
   * body starts, the parameters and the ends of the ranges have their values.
   */
  public Optional<BoxCode> variant(String suffix, Consumer<ScalarEmitter> body) {
    String name = launch.kernel().name() + "_" + suffix;
    MethodBuilder<BoxCode> method = linkage.assembly().method(name, BoxCode.class);
    Split.whole(linkage, Foreign.NONE, name)
        .begin(method, ((Consumer<ScalarEmitter>) this::receive).andThen(body));
    return method.fits() ? Optional.of(method.load()) : Optional.empty();
  }

  private void receive(ScalarEmitter emitter) {
    MethodBuilder<?> method = emitter.method();
    method.at(launch.kernel().span());
    List<Local> ends = Lists.flatMap(launch.ranges(), range -> List.of(range.start(), range.end()));
    StrandEmitter.receiving(ends, _ -> method.parameter(2))
        .forEach(step -> step.emit().accept(emitter));
    if (emitter.split().holds((long) Weights.TRANSFER * parameters.size())) {
      StrandEmitter.receiving(parameters, _ -> method.parameter(1))
          .forEach(step -> step.emit().accept(emitter));
      return;
    }
    // Other parts of a split cannot see this method's parameters, but they can see the strand.
    method.run(emitter.strand().invoke("fillWords", method.parameter(1)));
    emitter
        .split()
        .sequence(emitter, StrandEmitter.receiving(parameters, part -> part.services().words()));
  }
}
