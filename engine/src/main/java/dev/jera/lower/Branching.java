package dev.jera.lower;

import dev.jera.core.Atom;
import dev.jera.core.Body;
import dev.jera.core.Expression.If;
import dev.jera.core.Variable;
import dev.jera.imp.Code;
import dev.jera.imp.Local;
import dev.jera.imp.Pointer;
import dev.jera.imp.Term;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * Lowers a branch. Whatever the two sides' results differ in becomes a variable that both assign.
 */
final class Branching {
  private final Lowering lowering;
  private final If branch;
  private final List<Variable> results;

  /** Where both sides are to put a result. */
  private final List<Optional<View>> placements;

  private final List<Code> then = new ArrayList<>();
  private final List<Code> otherwise = new ArrayList<>();

  Branching(Lowering lowering, If branch, List<Variable> results) {
    this.lowering = lowering;
    this.branch = branch;
    this.results = results;
    this.placements =
        Lists.map(
            results,
            result ->
                Collections.disjoint(result.shape(), results)
                    ? lowering.placement(result)
                    : Optional.<View>empty());
  }

  void lower() {
    List<Value> thenValues = side(branch.then(), then);
    List<Value> otherwiseValues = side(branch.otherwise(), otherwise);
    for (int i = 0; i < results.size(); i++) {
      Variable result = results.get(i);
      switch (thenValues.get(i)) {
        case Value.Scalar(Term term) ->
            lowering.bind(
                result, join(result.name(), term, ((Value.Scalar) otherwiseValues.get(i)).term()));
        case View view -> lowering.bind(result, join(result, view, (View) otherwiseValues.get(i)));
      }
    }
    lowering.code().emit(new Code.If(lowering.term(branch.condition()), then, otherwise));
  }

  private List<Value> side(Body body, List<Code> code) {
    var values = new ArrayList<Value>();
    code.addAll(lowering.code().block(() -> values.addAll(run(body))));
    return values;
  }

  private List<Value> run(Body body) {
    Lists.<Optional<View>, Atom>pairwise(
        placements,
        body.results(),
        (placed, result) ->
            placed.ifPresent(view -> lowering.place(body.statements(), result, view)));
    List<Value> values = lowering.body(body);
    return Lists.tabulate(
        values.size(),
        i -> {
          Optional<View> placed = placements.get(i);
          placed.ifPresent(view -> lowering.write(view, values.get(i)));
          return placed.isPresent()
              ? placed.orElseThrow()
              : usual(body.results().get(i), values.get(i));
        });
  }

  /** One version's choice of layout would otherwise hide the strides of all from later kernels. */
  private Value usual(Atom result, Value value) {
    return value instanceof View view
            && !lowering.isInKernel()
            && lowering.origins().isFresh(result)
        ? lowering.rowMajor(view)
        : value;
  }

  private View join(Variable result, View a, View b) {
    if (a.equals(b)) {
      return a;
    }
    Pointer pointer = a.pointer();
    if (pointer != b.pointer()) {
      pointer = new Pointer(result.name(), result.primitive(), pointer.space());
      then.add(new Code.Alias(pointer, a.pointer()));
      otherwise.add(new Code.Alias(pointer, b.pointer()));
    }
    Term offset = join("offset", a.offset(), b.offset());
    List<Term> shape = lowering.terms(result.shape());
    return a.isRowMajor() && b.isRowMajor()
        ? View.rowMajor(pointer, offset, shape)
        : new View(
            pointer,
            offset,
            shape,
            Lists.zip(a.strides(), b.strides(), (x, y) -> join("stride", x, y)));
  }

  private Term join(String name, Term a, Term b) {
    if (a.equals(b)) {
      return a;
    }
    var joined = new Local(name, a.type());
    then.add(new Code.Assign(joined, a));
    otherwise.add(new Code.Assign(joined, b));
    return joined;
  }
}
