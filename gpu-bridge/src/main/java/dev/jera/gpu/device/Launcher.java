package dev.jera.gpu.device;

import dev.jera.gpu.kernel.Template;
import dev.jera.imp.Code;
import dev.jera.imp.Pointer;
import dev.jera.imp.Slot;
import dev.jera.jit.execute.Routine;
import dev.jera.jit.execute.Strand;
import dev.jera.runtime.Profiler;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Launches one kernel of a program, in a version that suits each launch. */
final class Launcher implements Routine {
  private final Resident program;
  private final Code.GridLaunch launch;
  private final List<Slot> inputs;
  private final Set<Slot> changing;
  private final Map<Template.Shape, Versions> versions = new ConcurrentHashMap<>();
  private volatile @Nullable Prepared prepared;

  /** The kernel's analysis, which waits for the first launch, and its blocks' positions. */
  private static final class Prepared {
    final Template template;
    final int[] blocks;
    final boolean[] written;

    Prepared(Code.GridLaunch launch, List<Slot> inputs) {
      template = new Template(launch, inputs);
      blocks =
          IntStream.range(0, inputs.size()).filter(i -> inputs.get(i) instanceof Pointer).toArray();
      written = new boolean[inputs.size()];
      for (int position : blocks) {
        written[position] = template.writes((Pointer) inputs.get(position));
      }
    }

    boolean areDistinct(long[] arguments) {
      for (int a : blocks) {
        for (int b : blocks) {
          if (written[a] && a != b && arguments[a] == arguments[b]) {
            return false;
          }
        }
      }
      return true;
    }
  }

  Launcher(Resident program, Code.GridLaunch launch, List<Slot> inputs, Set<Slot> changing) {
    this.program = program;
    this.launch = launch;
    this.inputs = inputs;
    this.changing = changing;
  }

  private Prepared prepared() {
    Prepared known = prepared;
    if (known == null) {
      known = new Prepared(launch, inputs);
      prepared = known;
    }
    return known;
  }

  @Override
  public void run(Strand strand, long[] words) {
    long blocks = words[inputs.size()];
    if (blocks <= 0) {
      return;
    }
    strand.poll();
    Template template = prepared().template;
    var arguments = new long[template.arity() + 2];
    System.arraycopy(words, 0, arguments, 0, inputs.size());
    long sharedBytes = template.layOutShared(arguments);
    var shape =
        new Template.Shape(
            (int) words[inputs.size() + 1],
            prepared().areDistinct(arguments),
            template.switches(arguments));
    var call = (Call) strand.session;
    Resident.Compiled kernel =
        versions
            .computeIfAbsent(shape, _ -> new Versions(program, template, shape, changing))
            .choose(call.number, blocks, arguments);
    Profiler profiler = program.settings.profiler().orElse(null);
    if (profiler == null) {
      call.launch(kernel, blocks, sharedBytes, arguments, this);
      return;
    }
    call.finish();
    long start = System.nanoTime();
    call.launch(kernel, blocks, sharedBytes, arguments, this);
    call.finish();
    profiler.ran(launch.kernel().name(), launch.kernel().span(), System.nanoTime() - start);
  }

  /** Brings the device up to date with the host's stores to the blocks among the arguments. */
  void hand(long[] arguments) {
    Prepared known = prepared();
    for (int position : known.blocks) {
      program.gpu.pool.block(arguments[position]).hand(program.gpu, known.written[position]);
    }
  }
}
