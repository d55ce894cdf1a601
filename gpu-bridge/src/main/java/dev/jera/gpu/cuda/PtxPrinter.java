package dev.jera.gpu.cuda;

import static dev.jera.gpu.cuda.Ptx.arithmetic;
import static dev.jera.gpu.cuda.Ptx.bits;
import static dev.jera.gpu.cuda.Ptx.stored;
import static dev.jera.gpu.cuda.Ptx.word;

import dev.jera.gpu.cuda.Ptx.Bank;
import dev.jera.gpu.cuda.Ptx.Immediate;
import dev.jera.gpu.cuda.Ptx.Memory;
import dev.jera.gpu.cuda.Ptx.Operand;
import dev.jera.gpu.cuda.Ptx.Register;
import dev.jera.gpu.cuda.Ptx.Symbol;
import dev.jera.gpu.cuda.Ptx.Vector;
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
import dev.jera.imp.Code;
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

/** Prints a kernel as a PTX module. */
public final class PtxPrinter {
  private static final Operand WHOLE_WARP = word(-1);
  private static final Operand LAST_LANE = word(31);

  private final DeviceKernel kernel;
  private final Ptx out = new Ptx();
  private final PtxOperations operations = new PtxOperations(out);
  private final Map<Slot, Register> registers = new HashMap<>();
  private final Map<Integer, Symbol> exits = new HashMap<>();
  private final List<String> privateBlocks = new ArrayList<>();

  private PtxPrinter(DeviceKernel kernel) {
    this.kernel = kernel;
  }

  public static String print(DeviceKernel kernel) {
    return new PtxPrinter(kernel).module();
  }

  private String module() {
    List<Slot> parameters = kernel.parameters();
    for (int i = 0; i < parameters.size(); i++) {
      receive(parameters.get(i), new Memory(new Symbol("argument" + i), 0));
    }
    steps(kernel.body());
    return """
    %s
    .address_size 64
    .extern .shared .align 16 .b8 shared_memory[];
    .visible .entry %s(%s)
    .maxntid %s, 1, 1
    {
    %s%s  ret;
    }
    """
        .formatted(
            out.header(),
            kernel.name(),
            String.join(", ", Lists.tabulate(parameters.size(), i -> ".param .b64 argument" + i)),
            kernel.threads(),
            String.join("", privateBlocks),
            out.text());
  }

  private void receive(Slot parameter, Memory argument) {
    Register target = register(parameter);
    if (target.bank() == Bank.PREDICATE) {
      Operand bits = out.compute(Bank.WORD, "ld.param.b32", argument);
      out.move(target, operations.convert(Primitive.U32, Primitive.BOOL, bits));
    } else {
      out.emit("ld.param." + target.bank().type, target, argument);
    }
    if (parameter instanceof Pointer) {
      out.emit("cvta.to.global.u64", target, target);
    }
  }

  private void steps(List<Step> steps) {
    steps.forEach(this::step);
  }

  private void step(Step step) {
    switch (step) {
      case Assign(Local target, Term value) -> {
        Operand result = term(value);
        out.move(register(target), result);
        if (value instanceof Term.Apply) {
          operations.noteCopy(register(target), result);
        }
      }
      case Point(Pointer target, Pointer source) -> out.move(register(target), register(source));
      case Carve(Pointer target, Term offset) -> {
        Operand start = out.compute(Bank.WORD, "mov.u32", new Symbol("shared_memory"));
        out.emit("add.s32", register(target), start, term(offset));
      }
      case Reserve reserve -> {
        String name = "private" + privateBlocks.size();
        privateBlocks.add("  .local .align 16 .b8 " + name + "[" + reserve.bytes() + "];\n");
        out.emit("mov.u64", register(reserve.target()), new Symbol(name));
      }
      case Load load -> load(load);
      case Store store -> store(store);
      case Atomic atomic -> atomic(atomic);
      case Shuffle(Local target, Term value, Term lane) ->
          out.emit(
              "shfl.sync.idx.b32",
              register(target),
              term(value),
              term(lane),
              LAST_LANE,
              WHOLE_WARP);
      case Vote(Local target, Term condition, boolean wholeBlock) -> {
        if (wholeBlock) {
          out.emit("barrier.red.or.pred", register(target), word(0), term(condition));
        } else {
          out.emit("vote.sync.any.pred", register(target), term(condition), WHOLE_WARP);
        }
      }
      case Wait(Code.Synchronise kind) -> {
        if (kind == Code.Synchronise.BARRIER) {
          out.emit("bar.sync", word(0));
        } else {
          out.emit("fence.acq_rel.gpu");
        }
      }
      case If branch -> branch(branch);
      case Repeat(List<Step> body, Term condition) -> {
        Symbol top = out.label();
        out.place(top);
        steps(body);
        out.jumpIf(term(condition), true, top);
      }
      case Region(int label, List<Step> body) -> {
        steps(body);
        out.place(exit(label));
      }
      case Leave(int label) -> out.emit("bra", exit(label));
      case Fail _ -> throw new IllegalArgumentException("the kernel is not finished");
    }
  }

  private Symbol exit(int label) {
    return exits.computeIfAbsent(label, _ -> out.label());
  }

  private void branch(If branch) {
    Symbol end = out.label();
    if (branch.then().isEmpty() || branch.otherwise().isEmpty()) {
      out.jumpIf(term(branch.condition()), branch.then().isEmpty(), end);
      steps(Lists.concat(branch.then(), branch.otherwise()));
    } else {
      Symbol otherwise = out.label();
      out.jumpIf(term(branch.condition()), false, otherwise);
      steps(branch.then());
      out.emit("bra", end);
      out.place(otherwise);
      steps(branch.otherwise());
    }
    out.place(end);
  }

  /** Several elements that are narrower than a register travel as whole words. */
  private static int perWord(Primitive element, int count) {
    return element.bytes() < Integer.BYTES && count * element.bytes() >= Integer.BYTES
        ? Integer.BYTES / element.bytes()
        : 1;
  }

  private static String access(Primitive element, int count) {
    int perWord = perWord(element, count);
    return (count == perWord ? "." : ".v" + count / perWord + ".")
        + (perWord > 1 ? "b32" : stored(element));
  }

  private static Primitive inMemory(Primitive element) {
    return element == Primitive.BOOL ? Primitive.U8 : element;
  }

  private void load(Load load) {
    Pointer pointer = load.address().pointer();
    Primitive element = inMemory(pointer.element());
    int count = load.targets().size();
    int perWord = perWord(element, count);
    List<Register> loaded = Lists.tabulate(count / perWord, _ -> out.register(Bank.of(element)));
    String cache = kernel.constant().contains(pointer) ? ".nc" : "";
    out.emit(
        "ld" + space(pointer) + cache + access(element, count),
        new Vector(loaded),
        memory(load.address()));
    for (int i = 0; i < count; i++) {
      Operand value = loaded.get(i / perWord);
      if (perWord > 1) {
        Operand position = word((long) (i % perWord) * element.bits());
        value =
            out.compute(
                Bank.WORD, "bfe." + arithmetic(element), value, position, word(element.bits()));
      }
      out.move(
          register(load.targets().get(i)), operations.convert(element, pointer.element(), value));
    }
  }

  private void store(Store store) {
    Pointer pointer = store.address().pointer();
    Primitive element = inMemory(pointer.element());
    int count = store.values().size();
    int perWord = perWord(element, count);
    List<Register> words = Lists.tabulate(count / perWord, _ -> out.register(Bank.of(element)));
    for (int i = 0; i < count; i++) {
      Operand value = operations.convert(pointer.element(), element, term(store.values().get(i)));
      Register whole = words.get(i / perWord);
      if (i % perWord == 0) {
        out.move(whole, value);
      } else {
        out.emit(
            "bfi.b32",
            whole,
            value,
            whole,
            word((long) (i % perWord) * element.bits()),
            word(element.bits()));
      }
    }
    out.emit(
        "st" + space(pointer) + access(element, count), memory(store.address()), new Vector(words));
  }

  private void atomic(Atomic atomic) {
    Pointer pointer = atomic.address().pointer();
    Primitive type = pointer.element();
    String where = (pointer.space() == Pointer.Space.SHARED ? ".cta" : ".gpu") + space(pointer);
    int width = atomic.old().size();
    Bank bank = width == 1 ? Bank.of(type) : Bank.QUAD_WORD;
    String bits = width == 1 ? bits(type) : bank.type;
    String instruction =
        switch (atomic.access()) {
          case LOAD -> "ld.acquire" + where + "." + bits;
          case EXCHANGE -> "atom.acq_rel" + where + ".exch." + bits;
          case COMPARE_AND_SWAP ->
              (atomic.ordered() ? "atom.acq_rel" : "atom.relaxed") + where + ".cas." + bits;
          case ADD -> "atom.relaxed" + where + ".add." + arithmetic(type).replace('s', 'u');
          case MIN, MAX -> "atom.relaxed" + where + "." + name(atomic) + "." + arithmetic(type);
          case AND, OR, XOR -> "atom.relaxed" + where + "." + name(atomic) + "." + bits;
        };
    Register old = out.register(bank);
    var operands = new ArrayList<Operand>(List.of(old, memory(atomic.address())));
    if (atomic.peeks()) {
      instruction = "ld.relaxed" + where + "." + bits;
    } else {
      for (int i = 0; i < atomic.operands().size(); i += width) {
        var parts = new Vector(Lists.map(atomic.operands().subList(i, i + width), this::term));
        operands.add(out.compute(bank, "mov." + bank.type, parts));
      }
    }
    out.emit(instruction, operands.toArray(Operand[]::new));
    out.emit("mov." + bank.type, new Vector(Lists.map(atomic.old(), this::register)), old);
  }

  private static String name(Atomic atomic) {
    return atomic.access().name().toLowerCase(Locale.ROOT);
  }

  private static String space(Pointer pointer) {
    return switch (pointer.space()) {
      case GLOBAL -> ".global";
      case SHARED -> ".shared";
      case PRIVATE -> ".local";
    };
  }

  private Memory memory(Address address) {
    Register base = register(address.pointer());
    int bytes = address.pointer().element().bytes();
    Term index = address.index();
    Operand start;
    if (index instanceof Term.Literal(Constant value) && value.bits() == 0) {
      start = base;
    } else if (base.bank() == Bank.WORD) {
      Operand narrow = operations.convert(index.type(), Primitive.I32, term(index));
      start = out.compute(Bank.WORD, "mad.lo.s32", narrow, word(bytes), base);
    } else {
      String instruction = index.type() == Primitive.I32 ? "mul.wide.s32" : "mul.lo.s64";
      Operand distance = out.compute(Bank.DOUBLE_WORD, instruction, term(index), word(bytes));
      start = out.compute(Bank.DOUBLE_WORD, "add.s64", base, distance);
    }
    return new Memory(start, address.offset() * bytes);
  }

  private Operand term(Term term) {
    return switch (term) {
      case Local local -> register(local);
      case Term.Literal(Constant value) -> {
        var literal = new Immediate(Bank.of(value.type()), value.bits());
        yield value.type() == Primitive.BOOL
            ? out.compute(Bank.PREDICATE, "mov.pred", literal)
            : out.operand(literal);
      }
      case Term.Query query -> new Symbol(query == Term.Query.THREAD ? "%tid.x" : "%ctaid.x");
      case Term.Apply(Operator operator, Primitive result, List<Term> operands) ->
          operations.apply(
              operator,
              operands.get(operator.typedOperand()).type(),
              result,
              Lists.map(operands, this::term).toArray(Operand[]::new));
      case Term.Load _ -> throw new IllegalArgumentException("a load is a step of its own");
    };
  }

  private Register register(Slot slot) {
    return registers.computeIfAbsent(
        slot,
        _ ->
            out.register(
                switch (slot) {
                  case Local local -> Bank.of(local.type());
                  case Pointer pointer ->
                      pointer.space() == Pointer.Space.SHARED ? Bank.WORD : Bank.DOUBLE_WORD;
                }));
  }
}
