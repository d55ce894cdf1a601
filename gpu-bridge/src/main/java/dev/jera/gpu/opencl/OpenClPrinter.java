package dev.jera.gpu.opencl;

import static dev.jera.gpu.opencl.OpenClOperations.type;
import static dev.jera.gpu.opencl.OpenClOperations.unsigned;

import dev.jera.core.Target;
import dev.jera.gpu.kernel.DeviceKernel;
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
import dev.jera.gpu.kernel.Steps;
import dev.jera.imp.Code;
import dev.jera.imp.Code.Access;
import dev.jera.imp.Local;
import dev.jera.imp.Pointer;
import dev.jera.imp.Slot;
import dev.jera.imp.Term;
import dev.jera.scalar.Constant;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Prints a kernel as OpenCL C. After its own parameters it takes its shared memory. */
public final class OpenClPrinter {
  private static final String PREAMBLE =
      """
      #pragma OPENCL FP_CONTRACT OFF
      #pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
      #pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
      #ifdef cl_khr_fp64
      #pragma OPENCL EXTENSION cl_khr_fp64 : enable
      #endif
      float from_half(ushort h) { return vload_half(0, (half *)&h); }
      ushort to_half(float f) { ushort h; vstore_half_rte(f, 0, (half *)&h); return h; }
      """;

  private static final String BARRIER = "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);";

  private final DeviceKernel kernel;

  /** Whether the device takes inline PTX. Only those that do are given shuffles. */
  private final boolean speaksPtx;

  private final Map<Slot, String> names = new HashMap<>();
  private final StringBuilder declarations = new StringBuilder();
  private final StringBuilder text = new StringBuilder();
  private int depth = 1;
  private int privateBlocks;

  private OpenClPrinter(DeviceKernel kernel, Target target) {
    this.kernel = kernel;
    this.speaksPtx = target.warpThreads() > 1;
  }

  public static String print(DeviceKernel kernel, Target target) {
    return new OpenClPrinter(kernel, target).program();
  }

  private String program() {
    var parameters = new ArrayList<String>();
    for (Slot parameter : kernel.parameters()) {
      String argument = "argument" + parameters.size();
      switch (parameter) {
        case Local local -> {
          parameters.add("ulong " + argument);
          assign(local, OpenClOperations.fromBits(local.type(), argument));
        }
        case Pointer pointer -> {
          parameters.add(
              pointerType(pointer, "")
                  + (kernel.constant().contains(pointer) ? "restrict " : "")
                  + argument);
          assign(pointer, argument);
        }
      }
    }
    parameters.add("__local ulong2 *shared_memory");
    if (Steps.contains(kernel.body(), step -> step instanceof Vote vote && vote.wholeBlock())) {
      declarations.append("  __local int votes;\n");
      line("if (get_local_id(0) == 0) votes = 0;");
      line(BARRIER);
    }
    (speaksPtx ? kernel.body() : UnconditionalBarriers.run(kernel.body())).forEach(this::step);
    return "%s__kernel __attribute__((reqd_work_group_size(%s, 1, 1)))\nvoid %s(%s) {\n%s%s}\n"
        .formatted(
            PREAMBLE,
            kernel.threads(),
            kernel.name(),
            String.join(", ", parameters),
            declarations,
            text);
  }

  private void step(Step step) {
    switch (step) {
      case Assign(Local target, Term value) -> assign(target, term(value));
      case Point(Pointer target, Pointer source) -> assign(target, name(source));
      case Carve(Pointer target, Term offset) ->
          assign(
              target,
              "("
                  + pointerType(target, "")
                  + ")((__local uchar *)shared_memory + "
                  + term(offset)
                  + ")");
      case Reserve reserve -> {
        String block = "private" + privateBlocks++;
        Primitive element = reserve.target().element();
        declarations.append(
            "  %s %s[%s] __attribute__((aligned(16)));\n"
                .formatted(type(element), block, reserve.bytes() / element.bytes()));
        assign(reserve.target(), block);
      }
      case Load(List<Local> targets, Address address) -> {
        if (targets.size() == 1) {
          assign(targets.getFirst(), "*" + address(address, 1));
        } else {
          line(
              "{ "
                  + type(address.pointer().element())
                  + targets.size()
                  + " wide = *"
                  + address(address, targets.size())
                  + ";");
          for (int i = 0; i < targets.size(); i++) {
            assign(targets.get(i), "wide.s" + Integer.toHexString(i));
          }
          line("}");
        }
      }
      case Store(Address address, List<Term> values) -> {
        String vector =
            values.size() == 1 ? "" : "(" + type(address.pointer().element()) + values.size() + ")";
        line(
            "*"
                + address(address, values.size())
                + " = "
                + vector
                + "("
                + String.join(", ", Lists.map(values, this::term))
                + ");");
      }
      case Atomic atomic -> atomic(atomic);
      case Shuffle(Local target, Term value, Term lane) ->
          ptx(
              "shfl.sync.idx.b32 %0, %1, %2, 31, -1;",
              "\"=r\"("
                  + name(target)
                  + ") : \"r\"("
                  + term(value)
                  + "), \"r\"("
                  + term(lane)
                  + ")");
      case Vote vote -> vote(vote);
      case Wait(Code.Synchronise kind) -> {
        if (kind == Code.Synchronise.BARRIER) {
          line(BARRIER);
        } else {
          fence(Pointer.Space.GLOBAL);
        }
      }
      case If(Term condition, List<Step> then, List<Step> otherwise) -> {
        block(
            "if (" + (then.isEmpty() ? "!" : "") + term(condition) + ") {",
            then.isEmpty() ? otherwise : then);
        if (!then.isEmpty() && !otherwise.isEmpty()) {
          block("} else {", otherwise);
        }
        line("}");
      }
      case Repeat(List<Step> body, Term condition) -> {
        block("do {", body);
        line("} while (" + term(condition) + ");");
      }
      case Region(int label, List<Step> body) -> {
        body.forEach(this::step);
        line("end" + label + ":;");
      }
      case Leave(int label) -> line("goto end" + label + ";");
      case Fail _ -> throw new IllegalArgumentException("the kernel is not finished");
    }
  }

  /** A vote that is won ends the kernel, so its flag never has to be cleared. */
  private void vote(Vote vote) {
    if (vote.wholeBlock()) {
      line("if (" + term(vote.condition()) + ") votes = 1;");
      line(BARRIER);
      assign(vote.target(), "votes");
      line(BARRIER);
    } else {
      line("{ int any;");
      ptx(
          "{ .reg .pred p; setp.ne.s32 p, %1, 0; vote.sync.any.pred p, p, -1; selp.s32 %0, 1, 0, p;"
              + " }",
          "\"=r\"(any) : \"r\"((int)" + term(vote.condition()) + ")");
      assign(vote.target(), "any");
      line("}");
    }
  }

  private void atomic(Atomic atomic) {
    Pointer pointer = atomic.address().pointer();
    Primitive element = pointer.element();
    String prefix = element.bits() == Long.SIZE ? "atom_" : "atomic_";
    String cell =
        "(volatile "
            + space(pointer)
            + (element.isFloat() ? unsigned(element) : type(element))
            + " *)"
            + address(atomic.address(), 1);
    List<String> operands =
        Lists.map(
            atomic.operands(),
            (Term operand) ->
                element.isFloat()
                    ? "as_" + unsigned(element) + "(" + term(operand) + ")"
                    : term(operand));
    if (element.isFloat() && atomic.access() == Access.ADD) {
      addFloat(atomic, prefix, cell);
      return;
    }
    String function =
        switch (atomic.access()) {
          case LOAD -> "";
          case EXCHANGE -> "xchg";
          case COMPARE_AND_SWAP -> "cmpxchg";
          case ADD, MIN, MAX, AND, OR, XOR -> atomic.access().name().toLowerCase(Locale.ROOT);
        };
    if (atomic.ordered() && atomic.access() != Access.LOAD) {
      fence(pointer.space());
    }
    String value =
        function.isEmpty() || atomic.peeks()
            ? "*" + cell
            : prefix + function + "(" + cell + ", " + String.join(", ", operands) + ")";
    assign(atomic.old().getFirst(), "as_" + type(element) + "(" + value + ")");
    if (atomic.ordered()) {
      fence(pointer.space());
    }
  }

  private void addFloat(Atomic atomic, String prefix, String cell) {
    Primitive element = atomic.address().pointer().element();
    String old = name(atomic.old().getFirst());
    String addend = term(atomic.operands().getFirst());
    if (speaksPtx && atomic.address().pointer().space() == Pointer.Space.GLOBAL) {
      String constraint = element == Primitive.F32 ? "f" : "d";
      ptx(
          "atom.global.add." + element + " %0, [%1], %2;",
          "\"=%s\"(%s) : \"l\"(%s), \"%1$s\"(%s) : \"memory\""
              .formatted(constraint, old, address(atomic.address(), 1), addend));
      return;
    }
    line("{ " + unsigned(element) + " seen, found = *" + cell + ";");
    line(
        "  do { seen = found; %s = as_%s(seen); found = %scmpxchg(%s, seen, as_%s(%1$s + %s)); } while (found != seen); }"
            .formatted(old, type(element), prefix, cell, unsigned(element), addend));
  }

  /** NVIDIA's own {@code mem_fence} reaches no further than the block. */
  private void fence(Pointer.Space space) {
    if (speaksPtx && space == Pointer.Space.GLOBAL) {
      ptx("fence.acq_rel.gpu;", ": : \"memory\"");
    } else {
      line("mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);");
    }
  }

  private void ptx(String instructions, String operands) {
    line("asm volatile(\"" + instructions + "\" : " + operands + ");");
  }

  private String address(Address address, int width) {
    String sum =
        "("
            + name(address.pointer())
            + " + "
            + term(address.index())
            + (address.offset() == 0 ? "" : " + " + address.offset())
            + ")";
    return width == 1
        ? sum
        : "(" + pointerType(address.pointer(), Integer.toString(width)) + ")" + sum;
  }

  private String term(Term term) {
    return switch (term) {
      case Local local -> name(local);
      case Term.Literal(Constant value) -> OpenClOperations.literal(value);
      case Term.Query query -> query == Term.Query.THREAD ? "get_local_id(0)" : "get_group_id(0)";
      case Term.Apply(Operator operator, Primitive result, List<Term> operands) ->
          OpenClOperations.apply(
              operator,
              operands.get(operator.typedOperand()).type(),
              result,
              Lists.map(operands, this::term));
      case Term.Load _ -> throw new IllegalArgumentException("a load is a step of its own");
    };
  }

  /** Names are numbers, so that nothing of a program's own text reaches the driver. */
  private String name(Slot slot) {
    String name = names.get(slot);
    if (name == null) {
      name = (slot instanceof Pointer ? "p" : "v") + names.size();
      names.put(slot, name);
      String type =
          switch (slot) {
            case Local local -> type(local.type()) + " ";
            case Pointer pointer -> pointerType(pointer, "");
          };
      // Flags leave paths on which a variable is never set, and PoCL 7 crashes on such a value.
      declarations.append("  " + type + name + (speaksPtx ? "" : " = 0") + ";\n");
    }
    return name;
  }

  private String pointerType(Pointer pointer, String width) {
    return (kernel.constant().contains(pointer) ? "const " : "")
        + space(pointer)
        + type(pointer.element())
        + width
        + " *";
  }

  private static String space(Pointer pointer) {
    return switch (pointer.space()) {
      case GLOBAL -> "__global ";
      case SHARED -> "__local ";
      case PRIVATE -> "__private ";
    };
  }

  private void assign(Slot target, String value) {
    line(name(target) + " = " + value + ";");
  }

  private void block(String head, List<Step> body) {
    line(head);
    depth++;
    body.forEach(this::step);
    depth--;
  }

  private void line(String line) {
    text.repeat("  ", depth).append(line).append('\n');
  }
}
