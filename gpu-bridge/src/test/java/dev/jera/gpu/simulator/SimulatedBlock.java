package dev.jera.gpu.simulator;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.jera.gpu.kernel.Step;
import dev.jera.gpu.kernel.Step.Address;
import dev.jera.gpu.kernel.Step.Assign;
import dev.jera.gpu.kernel.Step.Atomic;
import dev.jera.gpu.kernel.Step.Carve;
import dev.jera.gpu.kernel.Step.Fail;
import dev.jera.gpu.kernel.Step.If;
import dev.jera.gpu.kernel.Step.Leave;
import dev.jera.gpu.kernel.Step.Load;
import dev.jera.gpu.kernel.Step.Point;
import dev.jera.gpu.kernel.Step.Region;
import dev.jera.gpu.kernel.Step.Repeat;
import dev.jera.gpu.kernel.Step.Reserve;
import dev.jera.gpu.kernel.Step.Shuffle;
import dev.jera.gpu.kernel.Step.Store;
import dev.jera.gpu.kernel.Step.Vote;
import dev.jera.gpu.kernel.Step.Wait;
import dev.jera.gpu.simulator.Listing.Line;
import dev.jera.imp.Code;
import dev.jera.imp.Local;
import dev.jera.imp.Pointer;
import dev.jera.imp.Slot;
import dev.jera.imp.Term;
import dev.jera.scalar.Arithmetic;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The threads of one block. It is an error for them to part ways at a barrier or shuffle, to race
 * in shared memory, or to touch memory that is misaligned or outside its block.
 */
final class SimulatedBlock {
  private static final int WARP = 32;

  private final Listing listing;
  private final List<Line> lines;
  private final long[][] registers;
  private final int[] positions;
  private final MemorySegment shared;

  /** What pointer registers index: shared memory first, then device and private blocks. */
  private final List<MemorySegment> memories = new ArrayList<>();

  /**
   * Since the last barrier, the thread that wrote or read each shared offset, or -1 for several.
   */
  private final Map<Long, Integer> writers = new HashMap<>();

  private final Map<Long, Integer> readers = new HashMap<>();
  private final boolean usesAtomics;

  SimulatedBlock(
      Listing listing,
      long number,
      long sharedBytes,
      long[] arguments,
      Map<Long, MemorySegment> blocks) {
    this.listing = listing;
    lines = listing.lines;
    shared = SimulatedDriver.garbage(sharedBytes);
    usesAtomics =
        lines.stream()
            .anyMatch(
                line ->
                    line.step instanceof Atomic atomic
                        && atomic.address().pointer().space() == Pointer.Space.SHARED);
    long[] first = listing.initial.stream().mapToLong(Long::longValue).toArray();
    first[1] = number;
    for (int i = 0; i < arguments.length; i++) {
      Slot parameter = listing.kernel.parameters().get(i);
      first[listing.register(parameter)] =
          parameter instanceof Local ? arguments[i] : name(blocks.get(arguments[i]));
    }
    positions = new int[listing.kernel.threads()];
    registers = new long[positions.length][];
    for (int thread = 0; thread < positions.length; thread++) {
      registers[thread] = first.clone();
      registers[thread][0] = thread;
    }
  }

  private long name(MemorySegment memory) {
    memories.add(memory);
    return memories.size() - 1L;
  }

  /**
   * Runs each thread until it has to wait, lets on those that can, and says whether all are done.
   */
  boolean advance() {
    boolean moved = false;
    for (int thread = positions.length - 1; thread >= 0; thread--) {
      while (positions[thread] < lines.size() && !meets(lines.get(positions[thread]).step)) {
        Line line = lines.get(positions[thread]++);
        execute(thread, line);
        moved = true;
        if (line.step instanceof Atomic) {
          break;
        }
      }
    }
    for (int first = 0; first < positions.length; first += WARP) {
      moved |= meet(first, Math.min(first + WARP, positions.length), false);
    }
    moved |= meet(0, positions.length, true);
    boolean done = Arrays.stream(positions).allMatch(position -> position == lines.size());
    if (!moved && !done) {
      throw new IllegalStateException("threads have parted ways in " + listing.kernel.name());
    }
    return done;
  }

  private static boolean meets(Step step) {
    return step instanceof Shuffle
        || step instanceof Vote
        || (step instanceof Wait wait && wait.kind() == Code.Synchronise.BARRIER);
  }

  private boolean meet(int from, int to, boolean wholeBlock) {
    int position = positions[from];
    if (position == lines.size()
        || Arrays.stream(positions, from, to).anyMatch(other -> other != position)) {
      return false;
    }
    Line line = lines.get(position);
    boolean ofBlock =
        line.step instanceof Wait || (line.step instanceof Vote vote && vote.wholeBlock());
    if (!meets(line.step) || ofBlock != wholeBlock) {
      return false;
    }
    long any =
        line.step instanceof Vote
            ? IntStream.range(from, to)
                .mapToLong(thread -> registers[thread][line.operands[0]])
                .max()
                .orElseThrow()
            : 0;
    for (int thread = from; thread < to; thread++) {
      long[] own = registers[thread];
      if (line.results.length > 0) {
        own[line.results[0]] =
            line.step instanceof Shuffle
                ? registers[from + (int) own[line.operands[1]]][line.operands[0]]
                : any;
      }
      positions[thread]++;
    }
    if (wholeBlock) {
      writers.clear();
      readers.clear();
    }
    return true;
  }

  private void execute(int thread, Line line) {
    long[] own = registers[thread];
    int[] in = line.operands;
    int[] out = line.results;
    switch (line.step) {
      case Assign(_, Term.Apply(Operator operator, Primitive type, List<Term> operands)) ->
          own[out[0]] =
              Arithmetic.apply(
                  operator,
                  operands.get(operator.typedOperand()).type(),
                  type,
                  own[in[0]],
                  own[in[Math.min(1, in.length - 1)]],
                  own[in[in.length - 1]]);
      case Assign _ -> own[out[0]] = own[in[0]];
      case Point _ -> own[out[0]] = own[out[1]];
      case Carve _ -> own[out[0]] = name(shared.asSlice(own[in[0]]));
      case Reserve reserve -> own[out[0]] = name(SimulatedDriver.garbage(reserve.bytes()));
      case Load(List<Local> targets, Address address) -> {
        for (int i = 0; i < targets.size(); i++) {
          own[out[i + 1]] =
              read(cell(thread, line, address, targets.size(), i), address.pointer().element());
        }
      }
      case Store(Address address, List<Term> values) -> {
        for (int i = 0; i < values.size(); i++) {
          write(cell(thread, line, address, values.size(), i), own[in[i + 1]]);
        }
      }
      case Atomic atomic -> atomic(thread, line, atomic);
      case If _ -> positions[thread] = own[in[0]] == 0 ? line.destination : positions[thread];
      case Repeat _ -> positions[thread] = own[in[0]] != 0 ? line.destination : positions[thread];
      case Leave _ -> positions[thread] = line.destination;
      case Wait _ -> {}
      case Shuffle _, Vote _, Region _, Fail _ ->
          throw new IllegalStateException("cannot run " + line.step);
    }
  }

  private void atomic(int thread, Line line, Atomic atomic) {
    Primitive type = atomic.address().pointer().element();
    int width = atomic.old().size();
    List<MemorySegment> cells =
        Lists.tabulate(width, i -> cell(thread, line, atomic.address(), width, i));
    List<Long> old = Lists.map(cells, cell -> read(cell, type));
    List<Long> given =
        Lists.tabulate(atomic.operands().size(), i -> registers[thread][line.operands[i + 1]]);
    for (int i = 0; i < width; i++) {
      write(
          cells.get(i),
          switch (atomic.access()) {
            case LOAD -> old.get(i);
            case EXCHANGE -> given.get(i);
            case COMPARE_AND_SWAP ->
                old.equals(given.subList(0, width)) ? given.get(width + i) : old.get(i);
            case ADD, MIN, MAX, AND, OR, XOR ->
                Arithmetic.apply(
                    Operator.valueOf(atomic.access().name()),
                    type,
                    type,
                    old.get(i),
                    given.get(i),
                    0);
          });
      registers[thread][line.results[i + 1]] = old.get(i);
    }
  }

  private MemorySegment cell(int thread, Line line, Address address, int width, int part) {
    long index = registers[thread][line.operands[0]] + address.offset();
    int bytes = address.pointer().element().bytes();
    MemorySegment cell =
        memories
            .get((int) registers[thread][line.results[0]])
            .asSlice((index + part) * bytes, bytes);
    boolean stores = line.step instanceof Store;
    if (index % width != 0 || (stores && listing.kernel.constant().contains(address.pointer()))) {
      throw new IllegalStateException("a bad access: " + line.step);
    }
    if (address.pointer().space() == Pointer.Space.SHARED && !usesAtomics) {
      if (stores
          ? readers.getOrDefault(cell.address(), thread) != thread
          : writers.getOrDefault(cell.address(), thread) != thread) {
        throw new IllegalStateException("a race in " + listing.kernel.name() + ": " + line.step);
      }
      (stores ? writers : readers).merge(cell.address(), thread, (a, b) -> a.equals(b) ? a : -1);
    }
    return cell;
  }

  private static long read(MemorySegment cell, Primitive type) {
    long bits = 0;
    for (int i = 0; i < type.bytes(); i++) {
      bits |= Byte.toUnsignedLong(cell.get(JAVA_BYTE, i)) << (i * Byte.SIZE);
    }
    return type.wrap(bits);
  }

  private static void write(MemorySegment cell, long bits) {
    for (int i = 0; i < cell.byteSize(); i++) {
      cell.set(JAVA_BYTE, i, (byte) (bits >> (i * Byte.SIZE)));
    }
  }
}
