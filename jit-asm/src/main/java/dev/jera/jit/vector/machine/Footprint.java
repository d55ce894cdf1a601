package dev.jera.jit.vector.machine;

import dev.jera.imp.Code;
import dev.jera.imp.CodeWalker;
import dev.jera.imp.Slot;
import dev.jera.imp.Term;
import dev.jera.jit.vector.machine.Instruction.Advance;
import dev.jera.jit.vector.machine.Instruction.Broadcast;
import dev.jera.jit.vector.machine.Instruction.Compute;
import dev.jera.jit.vector.machine.Instruction.Definition;
import dev.jera.jit.vector.machine.Instruction.EachLane;
import dev.jera.jit.vector.machine.Instruction.For;
import dev.jera.jit.vector.machine.Instruction.If;
import dev.jera.jit.vector.machine.Instruction.Load;
import dev.jera.jit.vector.machine.Instruction.PageOffset;
import dev.jera.jit.vector.machine.Instruction.Pattern;
import dev.jera.jit.vector.machine.Instruction.Permute;
import dev.jera.jit.vector.machine.Instruction.Poll;
import dev.jera.jit.vector.machine.Instruction.Repeat;
import dev.jera.jit.vector.machine.Instruction.Scalar;
import dev.jera.jit.vector.machine.Instruction.Seed;
import dev.jera.jit.vector.machine.Instruction.Shift;
import dev.jera.jit.vector.machine.Instruction.Store;
import dev.jera.jit.vector.machine.Instruction.Summarise;
import dev.jera.jit.vector.machine.Instruction.Unreachable;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The registers and slots that some instructions touch, in order, and what they cost to compile.
 */
public final class Footprint {
  /** In the units of {@link #weight}. */
  private static final int VECTOR_CALL = 8;

  private final Map<Object, Integer> reads = new LinkedHashMap<>();
  private final Map<Object, Integer> writes = new LinkedHashMap<>();
  private final Set<Object> exposed = new LinkedHashSet<>();
  private final Set<Object> settled = new HashSet<>();
  private List<Object> settledInBlock = new ArrayList<>();
  private int weight;
  private boolean hasLoops;
  private boolean hasCalls;

  private final CodeWalker scalars =
      new CodeWalker() {
        @Override
        protected void read(Slot slot) {
          use(slot);
        }

        @Override
        protected void write(Slot slot) {
          define(slot);
        }

        @Override
        public void term(Term term) {
          weight += term instanceof Term.Load ? VECTOR_CALL : term instanceof Term.Apply ? 2 : 0;
          super.term(term);
        }
      };

  public Footprint(List<Instruction> block) {
    block.forEach(this::visit);
  }

  public Set<Object> read() {
    return reads.keySet();
  }

  boolean isReadOnce(Object variable) {
    return reads.getOrDefault(variable, 0) == 1;
  }

  public Set<Object> written() {
    return writes.keySet();
  }

  public boolean isWrittenOnce(Object variable) {
    return writes.getOrDefault(variable, 0) == 1;
  }

  /** Whether there are calls that return. */
  public boolean hasCalls() {
    return hasCalls;
  }

  public boolean hasLoops() {
    return hasLoops;
  }

  /** What may be read before it is written. */
  public Set<Object> exposed() {
    return exposed;
  }

  /** Whether every path writes the variable. */
  public boolean settles(Object variable) {
    return settled.contains(variable);
  }

  /** About how many calls of the Vector API would take as long to compile. */
  public int weight() {
    return weight / VECTOR_CALL;
  }

  /** Those of the variables that are of one kind. */
  public static <T> List<T> only(Class<T> kind, Set<Object> variables) {
    return Lists.map(Lists.filter(variables, kind::isInstance), kind::cast);
  }

  private void visit(Instruction instruction) {
    switch (instruction) {
      case Definition definition -> {
        operands(definition);
        define(definition.target());
        boolean free = definition instanceof Compute move && move.opcode() == Opcode.MOVE;
        weight += free ? 1 : VECTOR_CALL;
      }
      case Store store -> {
        use(store.value());
        use(store.pointer());
        scalars.term(store.index());
        weight += VECTOR_CALL;
      }
      case Summarise summarise -> {
        use(summarise.operand());
        define(summarise.target());
        weight += VECTOR_CALL;
      }
      case PageOffset offset -> {
        use(offset.pointer());
        scalars.term(offset.index());
        define(offset.target());
      }
      case Scalar scalar -> {
        scalars.code(scalar.code());
        hasCalls |= scalar.code() instanceof Code.Call;
        weight += scalar.code() instanceof Code.Call call ? 2 + call.arguments().size() : 0;
      }
      case If branch -> {
        weight += branch.rarelyFails() ? VECTOR_CALL : 0;
        scalars.term(branch.condition());
        perhaps(() -> branch.then().forEach(this::visit));
        boolean hadCalls = hasCalls;
        perhaps(() -> branch.otherwise().forEach(this::visit));
        hasCalls =
            branch.otherwise().stream().anyMatch(Unreachable.class::isInstance)
                ? hadCalls
                : hasCalls;
      }
      case For loop -> {
        hasLoops = true;
        scalars.terms(List.of(loop.from(), loop.to()));
        weight += VECTOR_CALL;
        perhaps(
            () -> {
              define(loop.index());
              loop.body().forEach(this::visit);
              loop.pause().forEach(this::visit);
            });
      }
      case Repeat loop -> {
        hasLoops = true;
        weight += VECTOR_CALL;
        loop.body().forEach(this::visit);
        scalars.term(loop.again());
        perhaps(() -> loop.pause().forEach(this::visit));
      }
      case EachLane loop -> {
        scalars.term(loop.turns());
        weight += VECTOR_CALL;
        define(loop.turn());
        loop.body().forEach(this::visit);
      }
      case Advance advance -> {
        use(advance.source());
        scalars.term(advance.index());
        define(advance.target());
      }
      case Poll _, Unreachable _ -> {}
    }
  }

  private void operands(Definition definition) {
    switch (definition) {
      case Compute compute -> compute.operands().forEach(this::use);
      case Shift shift -> {
        use(shift.operand());
        scalars.term(shift.count());
      }
      case Permute permute -> use(permute.operand());
      case Broadcast broadcast -> scalars.term(broadcast.value());
      case Seed seed -> scalars.term(seed.value());
      case Pattern _ -> {}
      case Load load -> {
        use(load.pointer());
        scalars.term(load.index());
      }
    }
  }

  private void perhaps(Runnable visit) {
    List<Object> outer = settledInBlock;
    settledInBlock = new ArrayList<>();
    visit.run();
    settledInBlock.forEach(settled::remove);
    settledInBlock = outer;
  }

  private void use(Object variable) {
    reads.merge(variable, 1, Integer::sum);
    if (!settled.contains(variable)) {
      exposed.add(variable);
    }
  }

  private void define(Object variable) {
    writes.merge(variable, 1, Integer::sum);
    if (settled.add(variable)) {
      settledInBlock.add(variable);
    }
  }
}
