package dev.jera.jit.host;

import dev.jera.imp.Code;
import dev.jera.imp.ImperativeProgram;
import dev.jera.imp.Procedure;
import dev.jera.imp.Slot;
import dev.jera.imp.Usage;
import dev.jera.jit.bytecode.Assembly;
import dev.jera.jit.bytecode.Expression;
import dev.jera.jit.emit.KernelSource;
import dev.jera.jit.emit.Linkage;
import dev.jera.jit.emit.ProcedureEmitter;
import dev.jera.jit.execute.DeepStack;
import dev.jera.jit.execute.Device;
import dev.jera.jit.execute.Routine;
import dev.jera.loops.Nests;
import dev.jera.runtime.Buffer;
import dev.jera.scalar.Constant;
import dev.jera.util.Lists;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;

/** Joins a program's procedures, kernels, tables and globals, making each when it is asked for. */
final class Linker implements Linkage {
  private final Assembly assembly;
  private final Device device;
  private final Kernels kernels;
  private final Consumer<Buffer> keep;
  private final long[] globals;
  private final Map<Slot, Integer> globalPositions = new HashMap<>();
  private final Map<String, Procedure> procedures = new HashMap<>();
  private final Map<String, Linked> linked = new HashMap<>();
  private final Map<List<Constant>, Long> tables = new IdentityHashMap<>();
  private final Map<Code, Launcher> launchers = new IdentityHashMap<>();

  private final Map<Code, Set<Slot>> changing = new IdentityHashMap<>();

  private record Linked(Assembly.Declared<Routine> routine, int frameBytes) {}

  /** The last argument is given each buffer that must live as long as the program. */
  Linker(
      ImperativeProgram program,
      Assembly assembly,
      Device device,
      Kernels kernels,
      Consumer<Buffer> keep) {
    this.assembly = assembly;
    this.device = device;
    this.kernels = kernels;
    this.keep = keep;
    program.globals().forEach(slot -> globalPositions.putIfAbsent(slot, globalPositions.size()));
    this.globals = new long[globalPositions.size()];
    program.procedures().forEach(procedure -> procedures.put(procedure.name(), procedure));
  }

  Procedure source(String name) {
    return Objects.requireNonNull(procedures.get(name), name);
  }

  Routine load(String name) {
    return DeepStack.call(() -> link(name).routine().load());
  }

  @Override
  public Assembly assembly() {
    return assembly;
  }

  @Override
  public boolean isAddressable() {
    return device.isAddressable();
  }

  @Override
  public int workers() {
    return kernels.workers();
  }

  @Override
  public Expression procedure(String name) {
    return link(name).routine().expression();
  }

  @Override
  public int frameBytes(String procedure) {
    return link(procedure).frameBytes();
  }

  @Override
  public long[] globals() {
    return globals;
  }

  @Override
  public OptionalInt globalPosition(Slot slot) {
    Integer position = globalPositions.get(slot);
    return position == null ? OptionalInt.empty() : OptionalInt.of(position);
  }

  @Override
  public synchronized long table(Code.Table table) {
    return tables.computeIfAbsent(table.elements(), _ -> upload(table));
  }

  @Override
  public synchronized Launcher launcher(Code launch) {
    Launcher launcher = launchers.get(launch);
    if (launcher == null) {
      launcher =
          launch instanceof Code.GridLaunch grid ? onGrid(grid) : onCpu((Code.Launch) launch);
      launchers.put(launch, launcher);
    }
    return launcher;
  }

  private Launcher onGrid(Code.GridLaunch launch) {
    List<Slot> parameters = Usage.of(launch.body()).free();
    return new Launcher(parameters, kernels.launcher(launch, parameters, changing(launch)));
  }

  private Launcher onCpu(Code.Launch launch) {
    List<Slot> ends = Lists.flatMap(launch.ranges(), range -> List.of(range.start(), range.end()));
    List<Slot> parameters =
        Lists.filter(Usage.of(launch.body()).free(), slot -> !ends.contains(slot));
    return new Launcher(
        parameters, kernels.launcher(new KernelSource(this, launch, parameters), changing(launch)));
  }

  private Set<Slot> changing(Code launch) {
    return changing.getOrDefault(launch, Set.of());
  }

  private synchronized Linked link(String name) {
    return linked.computeIfAbsent(
        name,
        _ -> {
          Procedure procedure = source(name);
          changing.putAll(Nests.changing(procedure.body()));
          return new Linked(
              ProcedureEmitter.declare(this, procedure), ProcedureEmitter.frameBytes(procedure));
        });
  }

  private long upload(Code.Table table) {
    int width = table.target().element().bytes();
    ByteBuffer bytes =
        ByteBuffer.allocate(table.elements().size() * width).order(ByteOrder.nativeOrder());
    for (Constant element : table.elements()) {
      switch (width) {
        case Byte.BYTES -> bytes.put((byte) element.bits());
        case Short.BYTES -> bytes.putShort((short) element.bits());
        case Integer.BYTES -> bytes.putInt((int) element.bits());
        default -> bytes.putLong(element.bits());
      }
    }
    Buffer buffer = device.allocate(bytes.capacity());
    keep.accept(buffer);
    buffer.write(0, MemorySegment.ofArray(bytes.array()));
    return device.block(buffer);
  }
}
