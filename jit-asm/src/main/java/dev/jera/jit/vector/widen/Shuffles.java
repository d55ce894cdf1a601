package dev.jera.jit.vector.widen;

import dev.jera.jit.vector.machine.Opcode;
import dev.jera.jit.vector.machine.Register;
import dev.jera.jit.vector.machine.Shape;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.List;
import java.util.function.IntFunction;

/** Moves values between lanes, and between elements of different widths. */
final class Shuffles {
  private final Registers registers;

  Shuffles(Registers registers) {
    this.registers = registers;
  }

  /** Gives each lane the value of the lane that the function names. */
  Wide shuffle(Wide value, IntFunction<Integer> source) {
    Shape shape = value.shape();
    if (shape.isMask()) {
      return toMask(shuffle(toVector(value), source));
    }
    return shuffleFrom(value.parts(), shape, source);
  }

  /** Converts by {@code CONVERT} or {@code ZERO_EXTEND}, splitting or joining registers. */
  Wide convert(Wide value, Opcode opcode, Primitive element) {
    Shape to = registers.shape(element);
    if (to.equals(value.shape())) {
      return value;
    }
    int from = value.shape().lanes();
    if (from >= to.lanes()) {
      return registers.parts(
          to,
          part -> {
            int first = part * to.lanes();
            Register lowered =
                registers.permute(value.parts().get(first / from), lane -> lane + first);
            return registers.compute(to, opcode, lowered);
          });
    }
    List<Register> narrow = Lists.map(value.parts(), part -> registers.compute(to, opcode, part));
    return shuffleFrom(narrow, to, lane -> lane / from * to.lanes() + lane % from);
  }

  /** The same lanes, as a mask for vectors of the shape. */
  Wide fit(Wide mask, Shape shape) {
    if (mask.shape().equals(shape.mask())) {
      return mask;
    }
    if (mask.shape().lanes() == shape.lanes()) {
      return registers.map(shape.mask(), Opcode.MASK_CAST, mask);
    }
    return fit(toMask(convert(toVector(mask), Opcode.CONVERT, shape.integers().element())), shape);
  }

  /** Ones and zeros. */
  Wide toVector(Wide mask) {
    Shape shape = mask.shape().integers();
    return registers.map(
        shape,
        Opcode.BLEND,
        registers.splat(shape, 0),
        registers.splat(shape, 1),
        fit(mask, shape));
  }

  Wide toMask(Wide onesAndZeros) {
    Shape shape = onesAndZeros.shape();
    return registers.map(shape.mask(), Opcode.LT, registers.splat(shape, 0), onesAndZeros);
  }

  private Wide shuffleFrom(List<Register> sources, Shape shape, IntFunction<Integer> source) {
    return registers.parts(
        shape, part -> gather(sources, lane -> source.apply(part * shape.lanes() + lane)));
  }

  /** One register whose lanes come from anywhere in the sources. */
  Register gather(List<Register> sources, IntFunction<Integer> source) {
    Shape shape = sources.getFirst().shape();
    List<Integer> origins =
        Lists.tabulate(shape.lanes(), lane -> source.apply(lane) / shape.lanes());
    IntFunction<Register> moved =
        origin ->
            registers.permute(
                sources.get(origin),
                lane -> origins.get(lane) == origin ? source.apply(lane) : lane);
    List<Integer> distinct = origins.stream().distinct().toList();
    Register result = moved.apply(distinct.getFirst());
    for (int origin : Lists.drop(distinct, 1)) {
      Register where =
          registers.pattern(shape.mask(), lane -> origins.get(lane) == origin ? 1L : 0L);
      result = registers.compute(shape, Opcode.BLEND, result, moved.apply(origin), where);
    }
    return result;
  }
}
