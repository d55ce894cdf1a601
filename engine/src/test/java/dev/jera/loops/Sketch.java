package dev.jera.loops;

import static dev.jera.imp.Terms.ONE;
import static dev.jera.imp.Terms.ZERO;

import dev.jera.diagnostic.Fault;
import dev.jera.diagnostic.Span;
import dev.jera.imp.Code;
import dev.jera.imp.CodeBuilder;
import dev.jera.imp.Local;
import dev.jera.imp.Pointer;
import dev.jera.imp.Term;
import dev.jera.imp.Terms;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import java.util.List;
import java.util.function.Function;
import java.util.stream.LongStream;

/** Builds kernels that fill an array of {@code size} elements from one of {@code length}. */
class Sketch {
  final CodeBuilder code = new CodeBuilder();
  final Local size = new Local("size", Primitive.I64);
  final Local length = new Local("length", Primitive.I64);
  final Local extra = new Local("extra", Primitive.I64);
  final Pointer input = new Pointer("input", Primitive.I64);
  final Pointer output = new Pointer("output", Primitive.I64);
  private int faults;

  Code.Launch kernel(Function<Term, Term> element) {
    var range =
        new Code.Range(new Local("start", Primitive.I64), new Local("end", Primitive.I64), size);
    return new Code.Launch(
        new Code.Kernel("kernel", Span.NONE),
        List.of(range),
        ONE,
        code.block(
            () ->
                code.forEach(
                    range.start(), range.end(), i -> code.store(output, i, element.apply(i)))));
  }

  Term apply(Operator operator, Term... operands) {
    if (operator.isPartial(operands[0].type())) {
      check(apply(Operator.NOT_EQUAL, operands[1], Terms.literal(operands[1].type(), 0)), ZERO);
    }
    return code.local("t", Terms.apply(operator, operands));
  }

  Term read(Term index, Term bound) {
    check(
        apply(
            Operator.AND,
            apply(Operator.LESS_OR_EQUAL, ZERO, index),
            apply(Operator.LESS, index, bound)),
        index);
    return code.local("element", new Term.Load(input, index));
  }

  void check(Term condition, Term value) {
    var fault = new Fault(Fault.Kind.INDEX, Span.NONE, "check " + faults++ + " fails at {}");
    code.emit(new Code.Check(condition, fault, List.of(value)));
  }

  Evaluator evaluator(int sizeValue, int lengthValue, long extraValue) {
    return new Evaluator()
        .with(size, sizeValue)
        .with(length, lengthValue)
        .with(extra, extraValue)
        .with(input, LongStream.range(0, lengthValue).map(i -> i * i % 23 - 3).toArray())
        .with(output, new long[sizeValue]);
  }
}
