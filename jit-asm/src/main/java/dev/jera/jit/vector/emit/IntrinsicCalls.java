package dev.jera.jit.vector.emit;

import dev.jera.jit.bytecode.Expression;
import dev.jera.jit.bytecode.MethodBuilder;
import dev.jera.jit.emit.Scalars;
import dev.jera.jit.vector.machine.Instruction;
import dev.jera.jit.vector.machine.Instruction.Compute;
import dev.jera.jit.vector.machine.Instruction.For;
import dev.jera.jit.vector.machine.Instruction.If;
import dev.jera.jit.vector.machine.Instruction.Permute;
import dev.jera.jit.vector.machine.Instruction.Repeat;
import dev.jera.jit.vector.machine.Instruction.Shift;
import dev.jera.jit.vector.machine.Instruction.Summarise;
import dev.jera.jit.vector.machine.Instruction.Summary;
import dev.jera.jit.vector.machine.Opcode;
import dev.jera.jit.vector.machine.Register;
import dev.jera.jit.vector.machine.Shape;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.IntFunction;
import jdk.incubator.vector.Vector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorShuffle;

/**
 * The calls that the Vector API itself comes down to. They give the same machine code, and C2 makes
 * it several times sooner, since it has no layers of Java to inline and then take apart.
 *
 * <p>C2 expands a call at the first try only if each operand is another call's result or has been
 * given its exact class. Anything between the two, even a cast, costs a pass over the whole method.
 */
final class IntrinsicCalls extends VectorCalls {
  private static final Class<?> VECTOR = Vector.class.getSuperclass();
  private static final Class<?> MASK = VectorMask.class.getSuperclass();
  private static final Class<?> EITHER = VECTOR.getSuperclass();
  private static final Expression NULL = Expression.none(Void.class);
  private static final Expression IN_SEGMENT = Expression.of(true);

  /** The registers that some call takes as a vector or as a mask, rather than as either. */
  private final Set<Register> typed = new HashSet<>();

  IntrinsicCalls(MethodBuilder<?> method, List<Instruction> body) {
    super(method);
    findTyped(body);
  }

  private void findTyped(List<Instruction> block) {
    for (Instruction instruction : block) {
      if (instruction instanceof Compute compute && !takesEither(compute.opcode())) {
        typed.addAll(compute.operands());
      } else if (instruction instanceof Shift shift) {
        typed.add(shift.operand());
      } else if (instruction instanceof Permute permute) {
        typed.add(permute.operand());
      } else if (instruction instanceof Summarise summarise) {
        typed.add(summarise.operand());
      } else if (instruction instanceof If branch) {
        findTyped(Lists.concat(branch.then(), branch.otherwise()));
      } else if (instruction instanceof For loop) {
        findTyped(Lists.concat(loop.body(), loop.pause()));
      } else if (instruction instanceof Repeat loop) {
        findTyped(Lists.concat(loop.body(), loop.pause()));
      }
    }
  }

  private static boolean takesEither(Opcode opcode) {
    return switch (opcode) {
      case NEG, ABS, SQRT, BIT_COUNT, LEADING_ZEROS_COUNT, TRAILING_ZEROS_COUNT -> false;
      case FMA, EQ, NE, LT, LE, ULT, ULE, BLEND -> false;
      case NOT, ADD, SUB, MUL, DIV, MIN, MAX, UMIN, UMAX, AND, OR, XOR, LSHL, ASHR, LSHR -> true;
      case MOVE, CONVERT, ZERO_EXTEND, REINTERPRET, MASK_CAST -> true;
    };
  }

  @Override
  Class<?> type(Register register) {
    return !typed.contains(register) ? EITHER : register.shape().isMask() ? MASK : VECTOR;
  }

  @Override
  Expression fit(Register target, Expression result) {
    return type(target).isAssignableFrom(result.type())
        ? result
        : exactly(target.shape(), result).cast(type(target));
  }

  @Override
  Expression compute(Opcode opcode, Shape from, Shape to, List<Expression> operands) {
    Expression first = operands.getFirst();
    return switch (opcode) {
      case NEG, ABS, SQRT, BIT_COUNT, LEADING_ZEROS_COUNT, TRAILING_ZEROS_COUNT ->
          lanewise("unaryOp", opcode, from, operands);
      case ADD, SUB, MUL, DIV, MIN, MAX, UMIN, UMAX, AND, OR, XOR ->
          lanewise("binaryOp", opcode, from, operands);
      case NOT -> lanewise("binaryOp", Opcode.XOR, from, List.of(first, splat(from, -1)));
      case LSHL, ASHR, LSHR -> {
        List<Expression> count = List.of(operands.getLast(), splat(from, lastBit(from)));
        yield lanewise(
            "binaryOp",
            opcode,
            from,
            List.of(first, lanewise("binaryOp", Opcode.AND, from, count)));
      }
      case FMA -> lanewise("ternaryOp", opcode, from, operands);
      case EQ, NE, LT, LE, ULT, ULE -> compare(opcode, from, operands);
      case MOVE -> first;
      case BLEND -> blend(from, operands);
      case CONVERT, ZERO_EXTEND, REINTERPRET, MASK_CAST -> convert(opcode, from, to, first);
    };
  }

  private Expression lanewise(String name, Opcode opcode, Shape shape, List<Expression> operands) {
    List<Shape> shapes = Lists.map(operands, _ -> shape);
    return call(
        name,
        List.of(opcode, shape),
        (api, given) -> api.compute(opcode, shape, shape, vectors(shapes, given, 0)),
        Lists.concat(
            List.of(number(opcode), kind(shape), NULL, element(shape), lanes(shape)),
            Lists.concat(operands, List.of(NULL))));
  }

  private Expression compare(Opcode opcode, Shape shape, List<Expression> operands) {
    List<Shape> shapes = List.of(shape, shape, shape.mask()).subList(0, operands.size());
    return call(
        "compare",
        List.of(opcode, shapes),
        (api, given) -> api.compute(opcode, shape, shape, vectors(shapes, given, 1)),
        Lists.concat(
            List.of(number(opcode), kind(shape), kind(shape.mask()), element(shape), lanes(shape)),
            Lists.concat(operands, List.of(NULL)).subList(0, 3)));
  }

  private Expression blend(Shape shape, List<Expression> operands) {
    List<Shape> shapes = List.of(shape, shape, shape.mask());
    return call(
        "blend",
        List.of(shape),
        (api, given) -> api.compute(Opcode.BLEND, shape, shape, vectors(shapes, given, 0)),
        Lists.concat(
            List.of(kind(shape), kind(shape.mask()), element(shape), lanes(shape)), operands));
  }

  private Expression convert(Opcode opcode, Shape from, Shape to, Expression vector) {
    return call(
        "convert",
        List.of(opcode, from, to),
        (api, given) -> api.compute(opcode, from, to, vectors(List.of(from), given, 0)),
        Lists.concat(
            List.of(number(opcode), kind(from), element(from.vector()), lanes(from)),
            List.of(kind(to), element(to.vector()), lanes(to), vector, NULL)));
  }

  @Override
  Expression shift(Opcode opcode, Shape shape, Expression vector, Expression count) {
    Expression places = count.cast(int.class).and(Expression.of(lastBit(shape)));
    return call(
        "broadcastInt",
        List.of(opcode, shape),
        (api, given) -> api.shift(opcode, shape, vector(shape, given.apply(0)), given.apply(1)),
        List.of(
            number(opcode), kind(shape), NULL, element(shape), lanes(shape), vector, places, NULL));
  }

  @Override
  Expression permute(Shape shape, Expression vector, Expression shuffle) {
    Expression order = kind(Species.shuffleType(shape));
    return call(
        "rearrangeOp",
        List.of(shape),
        (api, given) ->
            api.permute(
                shape, vector(shape, given.apply(0)), given.apply(1).cast(VectorShuffle.class)),
        List.of(kind(shape), order, NULL, element(shape), lanes(shape), vector, shuffle, NULL));
  }

  @Override
  Expression broadcast(Shape shape, Expression value) {
    Expression bits =
        shape.isMask()
            ? value.cast(int.class).negated()
            : Scalars.toBits(shape.element(), value.cast(Species.laneType(shape.element())));
    return fromBits(shape, bits.cast(long.class));
  }

  private Expression splat(Shape shape, long bits) {
    return fromBits(shape, Expression.of(bits));
  }

  private Expression fromBits(Shape shape, Expression bits) {
    Primitive type = shape.isMask() ? Primitive.BOOL : shape.element();
    Expression mode = Intrinsic.number("MODE_BROADCAST");
    return call(
        "fromBitsCoerced",
        List.of(shape),
        (api, given) -> api.broadcast(shape, Scalars.fromBits(type, given.apply(0))),
        List.of(kind(shape), element(shape), lanes(shape), bits, mode, NULL));
  }

  @Override
  Expression load(Shape shape, Expression address) {
    Expression at = method.let(address);
    return call(
        "load",
        List.of(shape),
        (api, given) -> api.load(shape, given.apply(1)),
        List.of(kind(shape), element(shape), lanes(shape), NULL, at, IN_SEGMENT, NULL, at, NULL));
  }

  @Override
  Expression store(Shape shape, Expression vector, Expression address) {
    Expression at = method.let(address);
    return call(
        "store",
        List.of(shape),
        (api, given) -> api.store(shape, vector(shape, given.apply(2)), given.apply(1)),
        List.of(kind(shape), element(shape), lanes(shape), NULL, at, IN_SEGMENT, vector, NULL, at));
  }

  @Override
  Expression summarise(Summary summary, Shape shape, Expression operand) {
    List<?> key = List.of(summary, shape);
    Intrinsic.Fallback plain =
        (api, given) -> api.summarise(summary, shape, vector(shape, given.apply(0)));
    List<Expression> whole = List.of(kind(shape), element(shape), lanes(shape), operand);
    return switch (summary) {
      case ANY, ALL -> {
        Expression test = Intrinsic.number(summary == Summary.ANY ? "BT_ne" : "BT_overflow");
        Expression full = exactly(shape, splat(shape, -1)).cast(MASK);
        yield call(
            "test",
            key,
            (api, given) -> Expression.call(Boolean.class, "valueOf", plain.apply(api, given)),
            Lists.concat(List.of(test), Lists.concat(whole, List.of(full))));
      }
      case BITS ->
          call(
              "maskReductionCoerced",
              key,
              plain,
              Lists.concat(List.of(Intrinsic.number("VECTOR_OP_MASK_TOLONG")), whole));
      case FIRST_LANE ->
          call("extract", key, plain, Lists.concat(whole, List.of(Expression.of(0))));
    };
  }

  private Expression call(
      String name, List<?> key, Intrinsic.Fallback fallback, List<Expression> arguments) {
    return Intrinsic.named(name).call(method, key, fallback, arguments);
  }

  private static Expression number(Opcode opcode) {
    return Intrinsic.number(
        switch (opcode) {
          case EQ, NE, LT, LE, ULT, ULE -> "BT_" + opcode.name().toLowerCase(Locale.ROOT);
          case LEADING_ZEROS_COUNT -> "VECTOR_OP_LZ_COUNT";
          case TRAILING_ZEROS_COUNT -> "VECTOR_OP_TZ_COUNT";
          case LSHL -> "VECTOR_OP_LSHIFT";
          case ASHR -> "VECTOR_OP_RSHIFT";
          case LSHR -> "VECTOR_OP_URSHIFT";
          case CONVERT, MASK_CAST -> "VECTOR_OP_CAST";
          case ZERO_EXTEND -> "VECTOR_OP_UCAST";
          default -> "VECTOR_OP_" + opcode;
        });
  }

  private Expression kind(Shape shape) {
    return kind(Species.exactType(shape));
  }

  /** Operations on a mask take its lanes for integers. */
  private Expression element(Shape shape) {
    return kind(Species.laneType((shape.isMask() ? shape.integers() : shape).element()));
  }

  private static Expression lanes(Shape shape) {
    return Expression.of(shape.lanes());
  }

  private static int lastBit(Shape shape) {
    return shape.element().bytes() * Byte.SIZE - 1;
  }

  /** A fallback's parameters, from one on, as the API takes them. */
  private static List<Expression> vectors(
      List<Shape> shapes, IntFunction<Expression> given, int first) {
    return Lists.tabulate(shapes.size(), i -> vector(shapes.get(i), given.apply(first + i)));
  }

  private static Expression vector(Shape shape, Expression parameter) {
    return parameter.cast(Species.publicType(shape));
  }
}
