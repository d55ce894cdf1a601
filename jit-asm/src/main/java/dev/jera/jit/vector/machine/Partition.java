package dev.jera.jit.vector.machine;

import dev.jera.imp.Code;
import dev.jera.imp.CodeBuilder;
import dev.jera.imp.Local;
import dev.jera.imp.Slot;
import dev.jera.imp.Term;
import dev.jera.imp.Terms;
import dev.jera.imp.Usage;
import dev.jera.jit.vector.machine.Instruction.Definition;
import dev.jera.jit.vector.machine.Instruction.For;
import dev.jera.jit.vector.machine.Instruction.If;
import dev.jera.jit.vector.machine.Instruction.Repeat;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Cuts vector code into leaves, under a skeleton of scalar control flow. C2's time grows with the
 * square of the vector calls in a method, and past its node limit it boxes them. A register that
 * outlives a leaf passes through the frame.
 */
public final class Partition {
  /** Code up to this weight stays whole, and larger code is cut into leaves of the next. */
  private static final int WHOLE = 200;

  private static final int LEAF = 150;

  /** A loop that is cut passes all that it carries through the frame at every turn. */
  private static final int INNERMOST_LOOP = 280;

  private final Library library;
  private final Footprint whole;
  private final int limit;

  /** What passes from one leaf to another, to the skeleton, or to its own next call. */
  private final Set<Object> shared = new HashSet<>();

  private final Map<Register, Definition> constants = new HashMap<>();
  private final Spills spills;
  private final CodeBuilder out = new CodeBuilder();

  private Partition(Library library, List<Instruction> body) {
    this.library = library;
    this.spills = new Spills(library.frame());
    this.whole = new Footprint(body);
    int room = library.room();
    int usual = room * (whole.weight() <= room * WHOLE ? WHOLE : LEAF);
    this.limit = usual >> Math.max(0, library.failures() - 1);
  }

  /** Scalar code that runs the instructions and leaves the results in their locals. */
  public static List<Code> run(List<Instruction> body, List<Local> results, Library library) {
    var partition = new Partition(library, body);
    partition.shared.addAll(results);
    partition.skeleton(body, partition::survey);
    return partition.skeleton(body, partition::outline);
  }

  private List<Code> skeleton(List<Instruction> block, Consumer<List<Instruction>> leaf) {
    return out.block(
        () -> {
          List<Instruction> run = new ArrayList<>();
          int weight = 0;
          for (Instruction instruction : block) {
            int own = new Footprint(List.of(instruction)).weight();
            if (weight + own > limit && new Footprint(run).weight() + own > limit) {
              flush(run, leaf);
              weight = 0;
            }
            if (own <= limit(instruction) || !open(instruction, leaf)) {
              run.add(instruction);
              weight += Math.max(own, 1);
            }
          }
          flush(run, leaf);
        });
  }

  private int limit(Instruction instruction) {
    List<Instruction> body =
        instruction instanceof For loop
            ? loop.body()
            : instruction instanceof Repeat loop ? loop.body() : List.of();
    return body.isEmpty() || library.failures() > 0 || new Footprint(body).hasLoops()
        ? limit
        : library.room() * INNERMOST_LOOP;
  }

  private static void flush(List<Instruction> run, Consumer<List<Instruction>> leaf) {
    if (!run.isEmpty()) {
      leaf.accept(List.copyOf(run));
      run.clear();
    }
  }

  /** Makes a branch or a loop part of the skeleton, if the instruction is one. */
  private boolean open(Instruction instruction, Consumer<List<Instruction>> leaf) {
    if (instruction instanceof If branch) {
      out.emit(
          new Code.If(
              share(branch.condition()),
              skeleton(branch.then(), leaf),
              skeleton(branch.otherwise(), leaf)));
    } else if (instruction instanceof For loop) {
      List<Code> body = skeleton(loop.body(), leaf);
      out.emit(
          new Code.For(loop.index(), share(loop.from()), share(loop.to()), false, List.of(), body));
    } else if (instruction instanceof Repeat loop) {
      Local again = out.local("again", Terms.TRUE);
      Code test = new Code.Assign(again, share(loop.again()));
      out.emit(new Code.While(again, Lists.concat(skeleton(loop.body(), leaf), List.of(test))));
    } else {
      return false;
    }
    return true;
  }

  private Term share(Term term) {
    shared.addAll(Usage.in(walker -> walker.term(term)).read());
    return term;
  }

  private void survey(List<Instruction> run) {
    shared.addAll(new Footprint(run).exposed());
    for (Instruction instruction : run) {
      if (instruction instanceof Definition definition
          && whole.isWrittenOnce(definition.target())
          && definition.isConstant()) {
        constants.put(definition.target(), definition);
      }
    }
  }

  private void outline(List<Instruction> run) {
    var own = new Footprint(run);
    Set<Object> outputs = new LinkedHashSet<>(own.written());
    outputs.removeIf(variable -> !shared.contains(variable) || constants.containsKey(variable));
    Set<Object> inputs = new LinkedHashSet<>(own.exposed());
    inputs.addAll(Lists.filter(outputs, variable -> !own.settles(variable)));

    List<Instruction> body = new ArrayList<>();
    Footprint.only(Register.class, inputs).forEach(register -> restore(register, body));
    body.addAll(InnerLoops.tune(run, spills));
    Footprint.only(Register.class, outputs).forEach(register -> spills.save(register, body));
    inputs.addAll(new Footprint(body).exposed());
    List<Slot> results = Footprint.only(Slot.class, outputs);
    out.emit(
        library.add(Footprint.only(Slot.class, inputs), results, DeadCode.remove(body, results)));
  }

  private void restore(Register register, List<Instruction> body) {
    Definition constant = constants.get(register);
    if (constant == null) {
      spills.restore(register, body);
    } else {
      body.add(constant);
    }
  }
}
