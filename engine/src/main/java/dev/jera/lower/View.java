package dev.jera.lower;

import static dev.jera.imp.Terms.ONE;
import static dev.jera.imp.Terms.add;
import static dev.jera.imp.Terms.multiply;

import dev.jera.imp.Pointer;
import dev.jera.imp.Term;
import dev.jera.util.Lists;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;

/**
 * An array in a block: an offset, and a size and stride for each dimension, all counted in
 * elements. With no dimensions it is one cell.
 */
public record View(Pointer pointer, Term offset, List<Term> shape, List<Term> strides)
    implements Value {
  public static View rowMajor(Pointer pointer, Term offset, List<Term> shape) {
    return new View(pointer, offset, shape, strides(shape, ONE));
  }

  public int rank() {
    return shape.size();
  }

  /** Whether the layout is evidently row-major with no gaps. */
  public boolean isRowMajor() {
    return strides.equals(strides(shape, ONE));
  }

  /** What is left after indexing the outer dimensions. */
  public View at(List<? extends Term> indices) {
    Term start = offset;
    for (int d = 0; d < indices.size(); d++) {
      start = add(start, multiply(indices.get(d), strides.get(d)));
    }
    return new View(
        pointer, start, Lists.drop(shape, indices.size()), Lists.drop(strides, indices.size()));
  }

  public View at(Term index) {
    return at(List.of(index));
  }

  /** The rows {@code start + k * step} for {@code k} below {@code count}. */
  public View rows(Term start, Term count, Term step) {
    return at(start).under(count, multiply(step, strides.getFirst()));
  }

  /** This view as the first row of one with another dimension. */
  public View under(Term size, Term stride) {
    return new View(
        pointer,
        offset,
        Lists.concat(List.of(size), shape),
        Lists.concat(List.of(stride), strides));
  }

  public View transpose(List<Integer> order) {
    return new View(pointer, offset, Lists.map(order, shape::get), Lists.map(order, strides::get));
  }

  /** The same memory in another shape, if the elements are evenly spaced. */
  public Optional<View> reshape(List<Term> newShape) {
    Term step = strides.getLast();
    return strides.equals(strides(shape, step))
        ? Optional.of(new View(pointer, offset, newShape, strides(newShape, step)))
        : Optional.empty();
  }

  /** The element of a cell. */
  public Term load() {
    return new Term.Load(pointer, offset);
  }

  private static List<Term> strides(List<Term> shape, Term innermost) {
    var strides = new ArrayDeque<Term>();
    Term stride = innermost;
    for (Term size : shape.reversed()) {
      strides.addFirst(stride);
      stride = multiply(size, stride);
    }
    return List.copyOf(strides);
  }
}
