package dev.jera.gpu.kernel;

import dev.jera.imp.Code;
import dev.jera.imp.CodeWalker;
import dev.jera.imp.Local;
import dev.jera.imp.Pointer;
import dev.jera.imp.PointerGroups;
import dev.jera.imp.Slot;
import dev.jera.imp.Term;
import dev.jera.imp.Terms;
import dev.jera.scalar.Constant;
import dev.jera.scalar.Primitive;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * A launch's body, from which kernels are compiled.
 *
 * <p>A kernel's arguments are the slots that the body takes from the host, then where each block of
 * shared memory starts, then the {@link FailureRecord} and the launch's stamp.
 */
public final class Template {
  private static final long ALIGNMENT = 16;
  private static final int MOST_SWITCHES = 3;

  private final Code.GridLaunch launch;
  private final List<Slot> inputs;
  private final PointerGroups groups;
  private final Map<Pointer, Term> offsets = new LinkedHashMap<>();
  private final List<Code.Allocate> sized = new ArrayList<>();
  private final int[] switches;
  private long fixedSharedBytes;

  /**
   * What every version of a kernel is compiled for.
   *
   * @param distinct whether each block that is written is passed only once
   * @param switches as {@link #switches} gives them
   */
  public record Shape(int threads, boolean distinct, int switches) {}

  /**
   * What one version may assume.
   *
   * @param arguments a range for each argument before the failure record
   * @param hot whether speed matters more than compile time
   */
  public record Assumptions(Shape shape, Range blocks, List<Range> arguments, boolean hot) {}

  /** The inputs are the slots that the body reads and does not assign, in any order. */
  public Template(Code.GridLaunch launch, List<Slot> inputs) {
    this.launch = launch;
    this.inputs = inputs;
    this.switches =
        IntStream.range(0, inputs.size())
            .filter(i -> inputs.get(i) instanceof Local local && local.type() == Primitive.BOOL)
            .limit(MOST_SWITCHES)
            .toArray();
    this.groups = new PointerGroups(launch.body());
    new CodeWalker() {
      @Override
      public void code(Code code) {
        if (code instanceof Code.Allocate allocate
            && allocate.target().space() == Pointer.Space.SHARED
            && !offsets.containsKey(allocate.target())) {
          share(allocate);
        }
        super.code(code);
      }
    }.block(launch.body());
  }

  private void share(Code.Allocate allocate) {
    if (allocate.shape().stream().allMatch(Term.Literal.class::isInstance)) {
      offsets.put(allocate.target(), Terms.literal(fixedSharedBytes));
      fixedSharedBytes += bytes(allocate, new long[0]);
    } else {
      offsets.put(allocate.target(), new Local("offset", Primitive.I64));
      sized.add(allocate);
    }
  }

  private long bytes(Code.Allocate allocate, long[] arguments) {
    long bytes = allocate.target().element().bytes();
    for (Term size : allocate.shape()) {
      bytes *=
          size instanceof Term.Literal(Constant value)
              ? value.bits()
              : arguments[inputs.indexOf((Local) size)];
    }
    return Math.ceilDiv(Math.max(bytes, 1), ALIGNMENT) * ALIGNMENT;
  }

  public Code.Kernel kernel() {
    return launch.kernel();
  }

  public List<Slot> inputs() {
    return inputs;
  }

  /** How many arguments come before the failure record. */
  public int arity() {
    return inputs.size() + sized.size();
  }

  public boolean writes(Pointer input) {
    return groups.isWritten(input);
  }

  /** Fills in the arguments that follow the inputs, and gives the bytes of shared memory in all. */
  public long layOutShared(long[] arguments) {
    long end = fixedSharedBytes;
    for (int i = 0; i < sized.size(); i++) {
      arguments[inputs.size() + i] = end;
      end += bytes(sized.get(i), arguments);
    }
    return end;
  }

  /** The size of a thread block if the launch fixes it, and otherwise the one given. */
  public int threadsOr(int usual) {
    return launch.threads() instanceof Term.Literal(Constant count) ? (int) count.bits() : usual;
  }

  /** The values of the first few {@code bool} arguments, as bits. Every version assumes them. */
  public int switches(long[] arguments) {
    int bits = 0;
    for (int i = 0; i < switches.length; i++) {
      bits |= (int) arguments[switches[i]] << i;
    }
    return bits;
  }

  /** The assumptions that hold for every launch of one shape. */
  public Assumptions anything(Shape shape) {
    var arguments = new ArrayList<>(Collections.nCopies(arity(), Range.ANY));
    for (int i = 0; i < switches.length; i++) {
      arguments.set(switches[i], Range.exactly((shape.switches() >> i) & 1));
    }
    return new Assumptions(shape, new Range(1, Integer.MAX_VALUE), arguments, false);
  }

  public DeviceKernel compile(Assumptions assumed) {
    var aliases = new Aliases(groups, assumed.shape().distinct());
    var evaluator = new Evaluator(offsets, aliases, assumed.hot());
    var parameters = new ArrayList<>(inputs);
    sized.forEach(
        allocate -> parameters.add((Local) Objects.requireNonNull(offsets.get(allocate.target()))));
    for (int i = 0; i < parameters.size(); i++) {
      if (parameters.get(i) instanceof Local local) {
        boolean isThreads = local == launch.threads();
        evaluator.given(
            local,
            isThreads ? Range.exactly(assumed.shape().threads()) : assumed.arguments().get(i));
      }
    }
    evaluator.given(Term.Query.BLOCK, new Range(0, assumed.blocks().high() - 1));
    evaluator.given(Term.Query.THREAD, new Range(0, assumed.shape().threads() - 1));
    List<Step> body = DeadSteps.run(Registers.run(Recurrences.run(evaluator.run(launch.body()))));
    body = WideAccesses.run(Invariants.run(Barriers.run(body, aliases), aliases), aliases);
    var failures = new Failures(body);
    List<Step> guarded = failures.lower(body, assumed.shape().threads());
    parameters.add(failures.record);
    parameters.add(failures.stamp);
    var constant = new HashSet<Pointer>();
    for (Slot input : inputs) {
      if (input instanceof Pointer pointer && aliases.isConstant(pointer)) {
        constant.addAll(groups.of(pointer));
      }
    }
    // Without the kernel's number, equal kernels meet in the driver's cache.
    String name = launch.kernel().name().replaceFirst("_\\d+$", "");
    return new DeviceKernel(
        "jera_" + name, parameters, constant, assumed.shape().threads(), guarded, failures.faults);
  }
}
