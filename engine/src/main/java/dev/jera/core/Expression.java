package dev.jera.core;

import dev.jera.diagnostic.Fault;
import dev.jera.diagnostic.Span;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.List;

/** The right-hand side of a statement. */
public sealed interface Expression {
  /** A scalar operation, with the type of its result. */
  record Operation(Operator operator, Primitive type, List<Atom> operands) implements Expression {}

  /** Stops the program unless the condition holds. No results. */
  record Check(Atom condition, Fault fault, List<Atom> values) implements Expression {}

  /** An element or a slice, by subscripts for the outer dimensions. */
  record Index(Variable array, List<Subscript> subscripts) implements Expression {}

  /** The array with the selected part replaced. */
  record Update(Variable array, List<Subscript> subscripts, Atom value) implements Expression {}

  /** Dimension {@code d} of the result is dimension {@code order.get(d)} of the array. */
  record Transpose(Variable array, List<Integer> order) implements Expression {}

  /** The same elements in row-major order, in a shape that has as many. */
  record Reshape(Variable array, List<Atom> shape) implements Expression {}

  /** The rows of each part in turn, {@code size} in all. */
  record Concatenate(List<Variable> parts, Atom size) implements Expression {}

  /** An array literal. */
  record ArrayOf(Type row, List<Atom> rows) implements Expression {}

  /** An array that holds whatever its memory held. No element is read before it is written. */
  record Blank(Type type) implements Expression {}

  /** The same array in memory of its own, in row-major order. */
  record Copy(Variable array) implements Expression {}

  /** The same value, hidden from the optimiser. */
  record Opaque(Atom value) implements Expression {}

  record If(Atom condition, Body then, Body otherwise) implements Expression {}

  /**
   * A sequential loop. The body gives the parameters' next values, and the loop their last ones.
   */
  record Loop(List<Variable> parameters, List<Atom> initial, Form form, Body body)
      implements Expression {
    /** When a loop ends. */
    public sealed interface Form {}

    /** Counts from 0 up to a bound of any integer type, which may be negative. */
    public record For(Variable index, Atom bound) implements Form {}

    /** Goes on while one of the loop's own parameters holds. */
    public record While(Variable condition) implements Form {}
  }

  record Call(String function, List<Atom> arguments) implements Expression {}

  /**
   * Runs the statements at each point of an index space, in any order, and feeds the sinks. The
   * results are those of each sink in turn. There is one axis until kernels are extracted.
   */
  record Parallel(
      Level level, List<Axis> axes, List<Statement> statements, List<Sink> sinks, Origin origin)
      implements Expression {
    public List<Atom> sizes() {
      return Lists.map(axes, Axis::size);
    }

    public List<Type> types() {
      List<Atom> sizes = sizes();
      return Lists.flatMap(sinks, sink -> sink.types(sizes));
    }

    /** Splits what stands for each result, such as the statement's variables, by sink. */
    public <T> List<List<T>> bySink(List<T> results) {
      List<Atom> sizes = sizes();
      var groups = new ArrayList<List<T>>();
      int from = 0;
      for (Sink sink : sinks) {
        int to = from + sink.types(sizes).size();
        groups.add(results.subList(from, to));
        from = to;
      }
      return groups;
    }

    public boolean scans() {
      return statements.stream().anyMatch(statement -> statement.expression() instanceof Prefix);
    }

    /** The arrays that the sinks write into. */
    public List<Variable> destinations() {
      return Lists.flatMap(
          sinks,
          sink -> sink instanceof Sink.Scatter scatter ? scatter.bins().arrays() : List.of());
    }

    public Parallel at(Level newLevel) {
      return new Parallel(newLevel, axes, statements, sinks, origin);
    }

    public Parallel with(List<Statement> newStatements, List<Sink> newSinks) {
      return new Parallel(level, axes, newStatements, newSinks, origin);
    }
  }

  /**
   * An inclusive scan: the values at all points up to this one, combined. It stands directly among
   * the statements of a {@code Parallel}, and {@code index} is that of the last axis. Its values
   * depend on no other prefix of the same {@code Parallel}.
   */
  record Prefix(Variable index, Combiner combiner, List<Atom> values) implements Expression {}

  /**
   * Opens bins to {@link Contribute} from anywhere within the body, though not across a call. The
   * results are the bins afterwards, then the body's.
   *
   * @param handle names the bins; its type is {@code bool} and it has no value
   */
  record Accumulate(Variable handle, Bins bins, Body body) implements Expression {}

  /** Writes values to one place of an enclosing accumulator. No results. */
  record Contribute(Variable handle, List<Atom> indices, List<Atom> values) implements Expression {}

  /**
   * The function's results at the arguments, then their tangents (forward, with a seed for each
   * argument) or the arguments' adjoints (reverse, with a seed for each result). Differentiation
   * removes it.
   */
  record Derivative(Mode mode, Lambda function, List<Atom> arguments, List<Atom> seeds, Span span)
      implements Expression {
    /** The direction of differentiation. */
    public enum Mode {
      FORWARD,
      REVERSE
    }
  }

  /**
   * Applies a function that has a hand-written adjoint. {@code forward} gives {@code tapeSize}
   * values and then the results; {@code backward} takes those values and the results' adjoints, and
   * gives the arguments' adjoints. Differentiation removes it.
   */
  record CustomAdjoint(Lambda forward, int tapeSize, Lambda backward, List<Atom> arguments)
      implements Expression {}
}
