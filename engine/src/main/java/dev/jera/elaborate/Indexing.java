package dev.jera.elaborate;

import static dev.jera.elaborate.Emitter.ONE;
import static dev.jera.elaborate.Emitter.ZERO;
import static java.util.Objects.requireNonNull;

import dev.jera.core.Atom;
import dev.jera.core.Sink;
import dev.jera.core.Subscript;
import dev.jera.core.Variable;
import dev.jera.diagnostic.Fault;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import dev.jera.syntax.Expression.RangeEnd;
import dev.jera.typed.Selector;
import dev.jera.typed.Term;
import dev.jera.typed.Type;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Fields, indices, slices, updates and ranges, with their checks. */
final class Indexing {
  private static final Atom MINUS_ONE = Atom.of(-1);

  private final Evaluator evaluator;
  private final Emitter out;

  Indexing(Evaluator evaluator, Emitter out) {
    this.evaluator = evaluator;
    this.out = out;
  }

  Value select(Term.Select select, Environment environment) {
    Value target = evaluator.evaluate(select.target(), environment);
    return switch (select.selector()) {
      case Selector.Field field ->
          target.part(Evaluator.fieldPosition(select.target().type(), field.name()));
      case Selector.Index index -> out.slice(target, subscripts(index, target, 0, environment));
    };
  }

  /**
   * The new value may read an array that the target overwrites, as in a swap, and comes first to
   * spare a copy. Otherwise it comes last, since it may need a size that the target computes.
   */
  Value update(Term.Update update, Environment environment) {
    boolean valueFirst =
        update.target() instanceof Term.Update || update.value().type() instanceof Type.Scalar;
    Value early = valueFirst ? evaluator.evaluate(update.value(), environment) : null;
    Value target = evaluator.evaluate(update.target(), environment);
    Value value = early != null ? early : evaluator.evaluate(update.value(), environment);
    return replace(target, update.target().type(), List.of(), update.path(), environment, value);
  }

  /**
   * Follows a path without reading anything on the way, so that only the innermost part is written.
   *
   * @param type that of what the subscripts so far select from the target
   */
  private Value replace(
      Value target,
      Type type,
      List<Subscript> taken,
      List<Selector> path,
      Environment environment,
      Value value) {
    if (path.isEmpty()) {
      return write(target, taken, value);
    }
    if (taken.stream().anyMatch(Subscript.Range.class::isInstance)) {
      return write(
          target,
          taken,
          replace(out.slice(target, taken), type, List.of(), path, environment, value));
    }
    List<Selector> rest = Lists.drop(path, 1);
    return switch (path.getFirst()) {
      case Selector.Field(String name) -> {
        int position = Evaluator.fieldPosition(type, name);
        Type field = requireNonNull(((Type.Product) Evaluator.opened(type)).fields().get(name));
        List<Value> parts = new ArrayList<>(((Value.Group) target).parts());
        parts.set(position, replace(parts.get(position), field, taken, rest, environment, value));
        yield Value.tuple(parts);
      }
      case Selector.Index index -> {
        List<Subscript> more = subscripts(index, target, taken.size(), environment);
        Type selected = type;
        for (Subscript subscript : more) {
          selected =
              subscript instanceof Subscript.At
                  ? ((Type.Array) Evaluator.opened(selected)).row()
                  : selected;
        }
        yield replace(target, selected, Lists.concat(taken, more), rest, environment, value);
      }
    };
  }

  private Value write(Value target, List<Subscript> subscripts, Value value) {
    if (subscripts.isEmpty()) {
      return value;
    }
    Iterator<Atom> given = value.leaves().getFirst().type().shape().iterator();
    for (Subscript subscript : subscripts) {
      if (subscript instanceof Subscript.Range range) {
        Atom size = given.next();
        out.require(
            out.equal(range.count(), size),
            Fault.Kind.SIZE,
            "a slice of size {} cannot take an array of size {}",
            range.count(),
            size);
      }
    }
    return target.with(
        Lists.zip(
            target.arrays(), value.leaves(), (array, leaf) -> out.update(array, subscripts, leaf)));
  }

  private List<Subscript> subscripts(
      Selector.Index index, Value array, int skipped, Environment environment) {
    List<Atom> shape = array.leaves().getFirst().type().shape();
    List<Subscript> subscripts = new ArrayList<>();
    for (Selector.Subscript written : index.subscripts()) {
      int dimension = skipped + subscripts.size();
      String subject =
          dimension == 0
              ? "an array of size {}"
              : "dimension " + (dimension + 1) + " of an array, which has size {}";
      subscripts.add(
          switch (written) {
            case Selector.At at ->
                position(number(at.index(), environment), shape.get(dimension), subject);
            case Selector.Slice slice -> slice(slice, shape.get(dimension), subject, environment);
          });
    }
    return subscripts;
  }

  private Atom number(Term term, Environment environment) {
    return out.cast(Primitive.I64, evaluator.atom(term, environment));
  }

  private @Nullable Atom optionalNumber(@Nullable Term term, Environment environment) {
    return term == null ? null : number(term, environment);
  }

  /** A checked position. The subject says what is indexed, with a place for its size. */
  Subscript position(Atom index, Atom size, String subject) {
    if (out.context().checks(Fault.Kind.INDEX)) {
      out.require(
          within(index, size),
          Fault.Kind.INDEX,
          "index {} is out of bounds for " + subject,
          index,
          size);
    }
    return new Subscript.At(index);
  }

  private Atom within(Atom index, Atom size) {
    return out.and(out.notNegative(index), out.less(index, size));
  }

  /** A slice is valid if it is empty, or if all the positions that it picks are. */
  private Subscript slice(
      Selector.Slice slice, Atom size, String subject, Environment environment) {
    Atom start = optionalNumber(slice.start(), environment);
    Atom end = optionalNumber(slice.end(), environment);
    Atom step = Objects.requireNonNullElse(optionalNumber(slice.stride(), environment), ONE);
    boolean whole = start == null && end == null;
    out.require(
        out.not(out.equal(step, ZERO)), Fault.Kind.SIZE, "a slice cannot have a stride of 0");
    Atom backwards = out.less(step, ZERO);
    if (start == null) {
      start =
          backwards.equals(Emitter.FALSE)
              ? ZERO
              : out.select(backwards, out.subtract(size, ONE), ZERO);
    }
    if (end == null) {
      end = out.select(backwards, MINUS_ONE, size);
    }
    Atom count = whole && step.equals(MINUS_ONE) ? size : steps(start, end, step);
    if (!whole) {
      Atom inside;
      if (step.equals(ONE)) {
        inside = out.and(out.and(out.notNegative(start), atMost(start, end)), atMost(end, size));
      } else {
        Atom last = out.add(start, out.multiply(out.subtract(count, ONE), step));
        inside = out.and(out.less(ZERO, count), out.and(within(start, size), within(last, size)));
      }
      Atom valid =
          start.equals(ZERO) && step.equals(ONE) ? inside : out.or(inside, out.equal(count, ZERO));
      out.require(
          valid,
          Fault.Kind.INDEX,
          "slice {}:{}:{} is out of bounds for " + subject,
          start,
          end,
          step,
          size);
    }
    return new Subscript.Range(start, count, step);
  }

  private Atom atMost(Atom left, Atom right) {
    if (left.equals(right)) {
      return Emitter.TRUE;
    }
    return left.equals(ZERO)
        ? out.notNegative(right)
        : out.compute(Operator.LESS_OR_EQUAL, left, right);
  }

  /** How many steps it takes to reach or pass the end. */
  private Atom steps(Atom start, Atom end, Atom step) {
    if (step.equals(ONE) || step.equals(MINUS_ONE)) {
      return step.equals(ONE) ? out.subtract(end, start) : out.subtract(start, end);
    }
    return out.compute(
        Operator.NEGATE, out.compute(Operator.DIVIDE, out.subtract(start, end), step));
  }

  /** Whether the numbers are in order, and their distance fits in an {@code i64}. */
  private Atom reaches(Atom low, Atom high) {
    return out.and(atMost(low, high), atMost(ZERO, out.subtract(high, low)));
  }

  Value range(Term.Range range, Environment environment) {
    Atom written = evaluator.atom(range.first(), environment);
    Atom first = out.cast(Primitive.I64, written);
    Atom second = optionalNumber(range.second(), environment);
    Atom end = number(range.end(), environment);
    Atom step =
        second != null
            ? out.subtract(second, first)
            : range.kind() == RangeEnd.DOWN_TO ? MINUS_ONE : ONE;
    Atom rises = out.and(out.less(ZERO, step), reaches(first, end));
    Atom falls = out.and(out.less(step, ZERO), reaches(end, first));
    String stride = second == null ? "" : "..{}";
    Atom[] values = second == null ? new Atom[] {first, end} : new Atom[] {first, second, end};
    switch (range.kind()) {
      case UP_TO ->
          out.require(rises, Fault.Kind.SIZE, "the range {}" + stride + "..<{} is invalid", values);
      case DOWN_TO ->
          out.require(falls, Fault.Kind.SIZE, "the range {}" + stride + "..>{} is invalid", values);
      case INCLUSIVE ->
          out.require(
              out.or(rises, falls),
              Fault.Kind.SIZE,
              "the range {}" + stride + "...{} is invalid",
              values);
    }
    Atom count;
    if (range.kind() != RangeEnd.INCLUSIVE) {
      count = steps(first, end, step);
    } else if (step.equals(ONE)) {
      count = first.equals(ONE) ? end : out.add(out.subtract(end, first), ONE);
    } else {
      count = out.add(out.compute(Operator.DIVIDE, out.subtract(end, first), step), ONE);
    }
    List<Variable> array =
        out.parallel(
            out.requireSize(count),
            out.origin(),
            index ->
                List.of(
                    new Sink.Collect(
                        out.cast(written.primitive(), out.add(first, out.multiply(index, step))))));
    return Value.of(array.getFirst());
  }
}
