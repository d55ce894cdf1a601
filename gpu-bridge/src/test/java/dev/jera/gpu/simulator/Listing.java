package dev.jera.gpu.simulator;

import dev.jera.gpu.kernel.DeviceKernel;
import dev.jera.gpu.kernel.Step;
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
import dev.jera.gpu.kernel.Steps;
import dev.jera.imp.Local;
import dev.jera.imp.Slot;
import dev.jera.imp.Term;
import dev.jera.scalar.Constant;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A kernel as a flat list with jumps, so that a thread can stop anywhere. */
final class Listing {
  /** Registers 0 and 1 hold the queries. */
  final List<Long> initial = new ArrayList<>(List.of(0L, 0L));

  final List<Line> lines = new ArrayList<>();
  final DeviceKernel kernel;
  private final Map<Object, Integer> registers =
      new HashMap<>(Map.of(Term.Query.THREAD, 0, Term.Query.BLOCK, 1));
  private final Map<Integer, List<Line>> leaving = new HashMap<>();

  /** A step, with the registers of its operands and results, and where it may jump to. */
  static final class Line {
    final Step step;
    final int[] operands;
    final int[] results;
    int destination;

    Line(Step step, int[] operands, int[] results) {
      this.step = step;
      this.operands = operands;
      this.results = results;
    }
  }

  Listing(DeviceKernel kernel) {
    this.kernel = kernel;
    kernel.parameters().forEach(this::register);
    kernel.body().forEach(this::add);
  }

  int register(Object key) {
    return registers.computeIfAbsent(
        key,
        _ -> {
          initial.add(key instanceof Term.Literal(Constant value) ? value.bits() : 0x5b5b5b5bL);
          return initial.size() - 1;
        });
  }

  private void add(Step step) {
    switch (step) {
      case If branch -> {
        Line test = line(step);
        branch.then().forEach(this::add);
        Line skip = line(new Leave(-1));
        test.destination = lines.size();
        branch.otherwise().forEach(this::add);
        skip.destination = lines.size();
      }
      case Repeat loop -> {
        int top = lines.size();
        loop.body().forEach(this::add);
        line(step).destination = top;
      }
      case Region region -> {
        leaving.put(region.label(), new ArrayList<>());
        region.body().forEach(this::add);
        leaving.remove(region.label()).forEach(jump -> jump.destination = lines.size());
      }
      case Leave leave -> leaving.get(leave.label()).add(line(step));
      case Assign assign -> line(step, assign.target());
      case Point point -> line(step, point.target(), point.source());
      case Carve carve -> line(step, carve.target());
      case Reserve reserve -> line(step, reserve.target());
      case Load load -> access(step, load.address(), load.targets());
      case Store store -> line(step, store.address().pointer());
      case Atomic atomic -> access(step, atomic.address(), atomic.old());
      case Shuffle shuffle -> line(step, shuffle.target());
      case Vote vote -> line(step, vote.target());
      case Wait _, Fail _ -> line(step);
    }
  }

  private void access(Step step, Step.Address address, List<Local> targets) {
    line(step, Lists.<Slot>concat(List.of(address.pointer()), targets).toArray(Slot[]::new));
  }

  private Line line(Step step, Slot... results) {
    int[] operands = Steps.operands(step).stream().mapToInt(this::register).toArray();
    lines.add(new Line(step, operands, Arrays.stream(results).mapToInt(this::register).toArray()));
    return lines.getLast();
  }
}
