package dev.jera.jit.multicore;

import dev.jera.core.Target;
import dev.jera.imp.Code;
import dev.jera.imp.CodePrinter;
import dev.jera.imp.ImperativeProgram;
import dev.jera.imp.Slot;
import dev.jera.jit.bytecode.HotSpot;
import dev.jera.jit.emit.KernelSource;
import dev.jera.jit.execute.Bounds;
import dev.jera.jit.execute.Device;
import dev.jera.jit.execute.Routine;
import dev.jera.jit.host.HostProgram;
import dev.jera.jit.host.Kernels;
import dev.jera.loops.Loops;
import dev.jera.runtime.Executable;
import dev.jera.runtime.Provider;
import dev.jera.runtime.Settings;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.Set;
import java.util.function.Supplier;

/** The back end that needs only a JDK. */
public final class MulticoreProvider implements Provider {
  public MulticoreProvider() {}

  @Override
  public String name() {
    return "multicore";
  }

  @Override
  public Machine open(Settings settings) {
    NativeHeap.prepare();
    Rehearsal.start(this, settings);
    long limit = settings.memoryLimit();
    return machine(
        settings, () -> Bounds.ARE_CHECKED ? new CheckedMemory(limit) : new HostMemory(limit));
  }

  /** Each program gets memory of its own. */
  static Machine machine(Settings settings, Supplier<Device> memories) {
    return new Processor(settings, memories);
  }

  private record Processor(Settings settings, Supplier<Device> memories) implements Machine {
    @Override
    public Target target() {
      return Target.cpu(HotSpot.HAS_FMA);
    }

    @Override
    public Executable compile(ImperativeProgram program) {
      Device memory = memories.get();
      return new HostProgram(program, memory, new Sites(memory, settings, false));
    }

    @Override
    public SequencedMap<String, Supplier<String>> stages(ImperativeProgram program) {
      Device memory = memories.get();
      var stages = new LinkedHashMap<String, Supplier<String>>();
      stages.put("split", () -> CodePrinter.print(Loops.split(program)));
      stages.put("kernels", () -> KernelVersions.report(Loops.split(program)));
      stages.put(
          "bytecode",
          () ->
              HostProgram.disassemble(
                  Loops.split(program), memory, new Sites(memory, settings, true)));
      return stages;
    }
  }

  /** Unless eager, a kernel is generated when it is first launched. */
  private record Sites(Device device, Settings settings, boolean eager) implements Kernels {
    @Override
    public int workers() {
      return settings.threads();
    }

    @Override
    public Routine launcher(KernelSource kernel, Set<Slot> changing) {
      if (eager) {
        var _ = KernelVersions.compile(kernel, settings);
      }
      return new LaunchSite(kernel, changing, device, settings);
    }

    @Override
    public Routine launcher(Code.GridLaunch launch, List<Slot> parameters, Set<Slot> changing) {
      throw new IllegalArgumentException("a CPU has no grid for " + launch.kernel().name());
    }
  }
}
