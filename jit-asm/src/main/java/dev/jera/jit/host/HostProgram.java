package dev.jera.jit.host;

import dev.jera.core.EntryPoint;
import dev.jera.imp.ImperativeProgram;
import dev.jera.imp.Pointer;
import dev.jera.imp.Slot;
import dev.jera.jit.bytecode.Assembly;
import dev.jera.jit.emit.ProcedureEmitter;
import dev.jera.jit.execute.Device;
import dev.jera.jit.execute.Strand;
import dev.jera.runtime.Buffer;
import dev.jera.runtime.Executable;
import dev.jera.runtime.Failure;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;

/**
 * A program whose host code is bytecode. If it is never closed, the garbage collector does that.
 */
public final class HostProgram implements Executable {
  private static final Cleaner CLEANER = Cleaner.create();

  private final ImperativeProgram program;
  private final Device device;
  private final Linker linker;
  private final Queue<Buffer> owned;
  private final Cleaner.Cleanable cleanable;
  private final ReentrantLock initialising = new ReentrantLock();
  private volatile boolean initialised;

  /** Nothing is generated or run until the first call. */
  public HostProgram(ImperativeProgram program, Device device, Kernels kernels) {
    Queue<Buffer> buffers = new ConcurrentLinkedQueue<>();
    this.program = program;
    this.device = device;
    this.owned = buffers;
    this.linker = new Linker(program, new Assembly(), device, kernels, buffers::add);
    this.initialised = program.initialiser().body().isEmpty();
    this.cleanable =
        CLEANER.register(
            this,
            () -> {
              buffers.forEach(Buffer::close);
              device.close();
            });
  }

  /** The text of all host code, and of whatever the kernels load while it is linked. */
  public static String disassemble(ImperativeProgram program, Device device, Kernels kernels) {
    Queue<Buffer> tables = new ConcurrentLinkedQueue<>();
    try {
      return Assembly.disassemble(
          assembly -> {
            var linker = new Linker(program, assembly, device, kernels, tables::add);
            ProcedureEmitter.declare(linker, program.initialiser()).load();
            program.procedures().forEach(procedure -> linker.load(procedure.name()));
          });
    } finally {
      tables.forEach(Buffer::close);
    }
  }

  @Override
  public Buffer allocate(long bytes) {
    return device.allocate(bytes);
  }

  @Override
  public boolean reaches(Buffer buffer) {
    return device.reaches(buffer);
  }

  @Override
  public Entry entry(EntryPoint entry) {
    return new Gateway(this, device, entry, linker);
  }

  @Override
  public void close() {
    cleanable.clean();
  }

  /** Computes the globals, unless that is done. After a failure the next call tries again. */
  void initialise() {
    if (initialised) {
      return;
    }
    try {
      initialising.lockInterruptibly();
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      throw new Failure.Interrupted();
    }
    try {
      if (!initialised) {
        withStrand(this::computeGlobals);
        initialised = true;
      }
    } finally {
      initialising.unlock();
    }
  }

  /** Runs host code, and frees all the blocks that it leaves behind. */
  void withStrand(Consumer<Strand> action) {
    Strand strand = device.open().strand();
    try {
      action.accept(strand);
    } catch (RuntimeException | StackOverflowError thrown) {
      // A kernel that is still running came first, so its failure is the one to report.
      strand.session.finish();
      throw Strand.unchecked(thrown);
    } finally {
      strand.close();
      Reference.reachabilityFence(this);
    }
  }

  private void computeGlobals(Strand strand) {
    ProcedureEmitter.declare(linker, program.initialiser()).load().run(strand, strand.words);
    strand.session.finish();
    List<Slot> globals = program.globals();
    for (int i = 0; i < globals.size(); i++) {
      if (globals.get(i) instanceof Pointer) {
        strand.blocks.export(strand.words[i], Long.MAX_VALUE).ifPresent(owned::add);
      }
    }
  }
}
