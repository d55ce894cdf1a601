package dev.jera.lower;

import static dev.jera.imp.Terms.FALSE;
import static dev.jera.imp.Terms.ZERO;
import static dev.jera.imp.Terms.convert;
import static dev.jera.imp.Terms.not;

import dev.jera.core.Atom;
import dev.jera.core.Expression.Loop;
import dev.jera.core.Variable;
import dev.jera.imp.Code;
import dev.jera.imp.CodeBuilder;
import dev.jera.imp.Local;
import dev.jera.imp.Pointer;
import dev.jera.imp.Term;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Lowers a sequential loop. An array that the body updates stays where it is. Within a kernel, one
 * that the body builds anew alternates between two buffers. Any other is carried as a pointer, and
 * the pool hands the same two blocks back and forth.
 */
final class Looping {
  private final Lowering lowering;
  private final CodeBuilder code;
  private final Loop loop;

  /** The positions of the arrays that do not stay in place. */
  private final List<Integer> moving = new ArrayList<>();

  private final Map<Integer, View> spares = new LinkedHashMap<>();
  private final Local odd = new Local("odd", Primitive.BOOL);

  Looping(Lowering lowering, Loop loop) {
    this.lowering = lowering;
    this.code = lowering.code();
    this.loop = loop;
    for (int i = 0; i < loop.parameters().size(); i++) {
      if (loop.parameters().get(i).isArray() && !lowering.origins().staysInPlace(loop, i)) {
        moving.add(i);
      }
    }
  }

  void lower(List<Variable> results) {
    // All or none: a pointer could otherwise keep hold of a buffer that is about to be reused.
    boolean buffered =
        lowering.isInKernel() && !onlyPermutes() && moving.stream().allMatch(this::suitsBuffers);
    for (int i = 0; i < loop.parameters().size(); i++) {
      lowering.bind(loop.parameters().get(i), start(i, buffered));
    }
    if (alternates()) {
      code.assign(odd, FALSE);
    }
    switch (loop.form()) {
      case Loop.For(Variable index, Atom bound) ->
          code.repeat(
              ZERO,
              convert(Primitive.I64, lowering.term(bound)),
              counter -> {
                lowering.bind(index, code.let(index.name(), convert(index.primitive(), counter)));
                iterate();
              });
      case Loop.While(Variable condition) ->
          code.repeatWhile(lowering.term(condition), this::iterate);
    }
    lowering.bind(results, lowering.values(loop.parameters()));
  }

  /** Whether the arrays only change places, so that pointers to their first blocks will do. */
  private boolean onlyPermutes() {
    List<Variable> arrays = Lists.map(moving, loop.parameters()::get);
    return moving.stream()
        .allMatch(i -> arrays.contains(lowering.origins().of((Variable) next(i))));
  }

  private boolean suitsBuffers(int position) {
    return Collections.disjoint(loop.parameters().get(position).shape(), loop.parameters())
        && (lowering.target().isGrid()
            || lowering.origins().isFresh(next(position))
            || lowering.origins().isTransposed(next(position)));
  }

  private Atom next(int position) {
    return loop.body().results().get(position);
  }

  private Value start(int position, boolean buffered) {
    Variable parameter = loop.parameters().get(position);
    Atom initial = loop.initial().get(position);
    if (!parameter.isArray()) {
      return new Value.Scalar(code.local(parameter.name(), lowering.term(initial)));
    }
    if (!moving.contains(position)) {
      return lowering.view(initial);
    }
    if (buffered) {
      View spare = lowering.allocate(parameter.name(), List.of(), parameter.type());
      spares.put(position, carry(parameter, spare, ZERO));
      return carry(parameter, lowering.copy(lowering.view(initial)), ZERO);
    }
    View first = lowering.rowMajor(lowering.view(initial));
    return carry(parameter, first, code.local("offset", first.offset()));
  }

  private View carry(Variable parameter, View first, Term offset) {
    return View.rowMajor(code.alias(first.pointer()), offset, lowering.terms(parameter.shape()));
  }

  /**
   * A GPU thread has one block for each place that allocates, so a growing array needs two places.
   */
  private boolean alternates() {
    return lowering.target().isGrid()
        && lowering.isInKernel()
        && spares.size() < moving.size()
        && !onlyPermutes();
  }

  private View copyAlternately(View array) {
    var pointer = new Pointer(array.pointer().name(), array.pointer().element());
    Runnable allocate =
        () ->
            code.emit(
                new Code.Alias(
                    pointer, code.allocate(pointer.name(), pointer.element(), array.shape())));
    code.branch(odd, allocate, allocate);
    View copy = View.rowMajor(pointer, ZERO, array.shape());
    lowering.write(copy, array);
    return copy;
  }

  private void iterate() {
    spares.forEach(
        (position, spare) -> lowering.place(loop.body().statements(), next(position), spare));
    List<Value> results = lowering.body(loop.body());
    var locals = new LinkedHashMap<Local, Term>();
    var pointers = new LinkedHashMap<Pointer, Pointer>();
    for (int i = 0; i < results.size(); i++) {
      Value current = lowering.value(loop.parameters().get(i));
      View spare = spares.get(i);
      if (current instanceof Value.Scalar(Term local)) {
        locals.put((Local) local, lowering.term(next(i)));
      } else if (current instanceof View view && spare != null) {
        lowering.write(spare, results.get(i));
        pointers.put(view.pointer(), spare.pointer());
        pointers.put(spare.pointer(), view.pointer());
      } else if (current instanceof View view && moving.contains(i)) {
        View built = (View) results.get(i);
        View result = alternates() ? copyAlternately(built) : lowering.rowMajor(built);
        pointers.put(view.pointer(), result.pointer());
        locals.put((Local) view.offset(), result.offset());
      }
    }
    if (alternates()) {
      locals.put(odd, not(odd));
    }
    pointers.replaceAll((_, source) -> code.alias(source));
    pointers.forEach((target, source) -> code.emit(new Code.Alias(target, source)));
    code.assign(List.copyOf(locals.keySet()), List.copyOf(locals.values()));
  }
}
