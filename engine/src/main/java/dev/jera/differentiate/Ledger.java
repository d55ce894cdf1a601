package dev.jera.differentiate;

import static dev.jera.scalar.Operator.ADD;
import static dev.jera.scalar.Operator.SUBTRACT;
import static java.util.Objects.requireNonNull;

import dev.jera.core.Atom;
import dev.jera.core.Axis;
import dev.jera.core.Bins;
import dev.jera.core.Body;
import dev.jera.core.Builder;
import dev.jera.core.Combiner;
import dev.jera.core.Expression;
import dev.jera.core.Expression.Accumulate;
import dev.jera.core.Expression.Contribute;
import dev.jera.core.Expression.Operation;
import dev.jera.core.Expression.Parallel;
import dev.jera.core.FreeVariables;
import dev.jera.core.Statement;
import dev.jera.core.Subscript;
import dev.jera.core.Type;
import dev.jera.core.Variable;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The adjoints in one scope of a reverse sweep.
 *
 * <p>Note [Shares]. A scope <i>owns</i> the adjoints of the variables that it binds, as whole
 * values. A loop or a branch also borrows those of the arrays that the scope around it owns, and
 * updates them in place. What is due to any other variable is a {@link Share}, and leaves with the
 * scope's results: summed if its place is the same at every turn or point, and collected into a
 * slice if it follows the index. So {@code xs[i]} in a map gives a map. Only a share that can do
 * neither is contributed to an accumulator, which its owner opens around the outermost map.
 */
final class Ledger {
  private final Notebook out;
  private final Activity activity;
  private final @Nullable Ledger parent;
  private final int depth;
  private final Map<Variable, Atom> borrowed;
  private final Map<Variable, Atom> adjoints = new HashMap<>();
  private final Map<Place, List<Share>> due = new LinkedHashMap<>();
  private final Map<Variable, Variable> handles = new LinkedHashMap<>();

  /**
   * A share on its way out of a loop or a map.
   *
   * @param dimension the one of its array along which it is collected, or {@link #SUMMED}
   * @param whole the place of all its values together
   */
  record Export(Share share, int dimension, Place whole) {
    static final int SUMMED = -1;

    boolean isSummed() {
      return dimension == SUMMED;
    }

    Type row() {
      return share.place().type();
    }
  }

  Ledger(Notebook out, Activity activity) {
    this(out, activity, null, Map.of());
  }

  private Ledger(
      Notebook out, Activity activity, @Nullable Ledger parent, Map<Variable, Atom> borrowed) {
    this.out = out;
    this.activity = activity;
    this.parent = parent;
    this.depth = parent == null ? 0 : parent.depth + 1;
    this.borrowed = borrowed;
    adjoints.putAll(borrowed);
  }

  /** The ledger of a scope inside this one, which starts from the adjoints that it borrows. */
  Ledger inner(Map<Variable, Atom> lent) {
    return new Ledger(out, activity, this, lent);
  }

  /** The arrays whose adjoints a loop or a branch may borrow. */
  List<Variable> lendable(Statement statement) {
    var roots = new LinkedHashSet<>(Lists.map(FreeVariables.of(statement), out::root));
    return Lists.filter(roots, root -> root.isArray() && activity.has(root) && owns(root));
  }

  boolean hasChanged(Variable array) {
    return !adjoint(array).equals(borrowed.get(array));
  }

  private boolean owns(Variable variable) {
    return out.depth(variable) >= depth || borrowed.containsKey(variable);
  }

  boolean has(Variable variable) {
    return adjoints.containsKey(variable);
  }

  boolean hasAny(List<Variable> variables) {
    return variables.stream().anyMatch(this::has);
  }

  /** What a variable that this scope owns has got so far. */
  Atom adjoint(Variable variable) {
    Atom adjoint = adjoints.get(variable);
    return adjoint == null ? out.zero(variable.type()) : adjoint;
  }

  List<Atom> adjoints(List<Variable> variables) {
    return Lists.map(variables, this::adjoint);
  }

  void set(Variable variable, Atom adjoint) {
    adjoints.put(variable, adjoint);
  }

  void add(List<? extends Atom> targets, List<? extends Atom> values) {
    Lists.<Atom, Atom>pairwise(targets, values, this::add);
  }

  void add(Atom target, Atom value) {
    if (activity.has(target)) {
      add(new Share(Place.whole((Variable) target), value, List.of()));
    }
  }

  void add(Share share) {
    Variable base = share.place().base();
    Optional<Expression> view = out.view(base);
    if (view.isPresent() && (owns(base) || owns(out.root(base)))) {
      add(share.through(out, view.get()));
    } else if (owns(base)) {
      adjoints.put(base, settle(share));
    } else {
      due.computeIfAbsent(share.place(), _ -> new ArrayList<>()).add(share);
    }
  }

  private Atom settle(Share share) {
    Place place = share.place();
    Variable base = place.base();
    if (place.isWhole()) {
      return has(base) ? out.plus(adjoint(base), share.value()) : share.value();
    }
    var before = (Variable) adjoint(base);
    Supplier<List<? extends Atom>> after =
        () -> {
          Atom sum =
              has(base)
                  ? out.plus(out.slice(before, place.subscripts()), share.value())
                  : share.value();
          return List.of(out.update(before, place.subscripts(), sum));
        };
    return share.guards().isEmpty()
        ? after.get().getFirst()
        : out.choose(place.fits(out), List.of(base.type()), after, () -> List.of(before))
            .getFirst();
  }

  /** Ends a branch. A whole array stays behind, since the other branch would have to make zeros. */
  List<Share> leaveBranch() {
    var leaving = new ArrayList<Share>();
    for (Share share : Lists.map(due.values(), this::total)) {
      Place place = share.place();
      if (isInvariant(place.atoms())
          && (!place.base().isArray() || place.ranges().size() < place.subscripts().size())) {
        leaving.add(share);
      } else {
        contribute(share);
      }
    }
    return leaving;
  }

  /** Ends the body of a loop or a map. */
  List<Export> leave(Axis axis) {
    var leaving = new ArrayList<Export>();
    for (List<Share> shares : due.values()) {
      Place place = shares.getFirst().place();
      // Arrays that are to be summed stay apart, since each may be interchanged with its own map.
      boolean apart = place.type().rank() > 0 && isInvariant(place.atoms());
      for (Share share : apart ? shares : List.of(total(shares))) {
        export(share, axis).ifPresentOrElse(leaving::add, () -> contribute(share));
      }
    }
    return leaving;
  }

  private Share total(List<Share> shares) {
    Atom sum = shares.stream().map(Share::value).reduce(out::plus).orElseThrow();
    return new Share(
        shares.getFirst().place(),
        sum,
        List.copyOf(new LinkedHashSet<>(Lists.flatMap(shares, Share::guards))));
  }

  private Optional<Export> export(Share share, Axis axis) {
    Place place = share.place();
    if (isInvariant(place.atoms())) {
      return Optional.of(new Export(share, Export.SUMMED, place));
    }
    for (int d = 0; d < place.subscripts().size(); d++) {
      if (place.subscripts().get(d) instanceof Subscript.At(Atom index)) {
        Subscript span = span(index, axis);
        Place whole = place.with(d, span);
        // A guard that varies may be what keeps the index in range.
        boolean fits =
            isInvariant(share.guards())
                || span.equals(Subscript.whole(place.base().shape().get(d)));
        if (span instanceof Subscript.Range && fits && isInvariant(whole.atoms())) {
          return Optional.of(new Export(share, d, whole));
        }
      }
    }
    return Optional.empty();
  }

  /** The range that an index runs through along the axis, if that is plain to see. */
  private Subscript span(Atom index, Axis axis) {
    if (index.equals(axis.index())) {
      return Subscript.whole(axis.size());
    }
    if (out.operation(index).orElse(null)
            instanceof Operation(Operator operator, _, List<Atom> operands)
        && (operator == ADD || operator == SUBTRACT)
        && operands.contains(axis.index())) {
      if (operands.getLast().equals(axis.index())) {
        return new Subscript.Range(
            operands.getFirst(), axis.size(), Atom.of(operator == ADD ? 1 : -1));
      }
      if (operator == ADD) {
        return new Subscript.Range(operands.getLast(), axis.size(), Atom.of(1));
      }
    }
    return new Subscript.At(index);
  }

  private boolean isInvariant(List<Atom> atoms) {
    return atoms.stream().allMatch(atom -> out.depth(atom) < depth);
  }

  /** Takes in what a loop or a map has summed or collected. */
  void receive(Export export, Axis axis, Atom result) {
    Share share = export.share();
    Atom value =
        export.isSummed()
            ? result
            : Share.arrange(
                out, Lists.concat(List.of(export.dimension()), share.place().ranges()), result);
    add(new Share(export.whole(), value, Lists.concat(share.guards(), List.of(axis.size()))));
  }

  private void contribute(Share share) {
    Place place = share.place();
    Optional<Expression> view = out.view(place.base());
    if (view.isPresent()) {
      contribute(share.through(out, view.get()));
      return;
    }
    Ledger owner = this;
    while (!owner.owns(place.base())) {
      owner = requireNonNull(owner.parent);
    }
    Variable handle =
        owner.handles.computeIfAbsent(place.base(), _ -> new Variable("adjoint", Primitive.BOOL));
    out.everywhere(
        place.type().shape(),
        point -> {
          List<Atom> indices = place.select(out, Subscript.at(point)).atoms();
          Atom value = point.isEmpty() ? share.value() : out.index((Variable) share.value(), point);
          out.emit(new Statement(List.of(), new Contribute(handle, indices, List.of(value))));
        });
  }

  /** Writes a map inside the accumulators that it contributes to, and gives its results. */
  List<Variable> accumulate(Parallel parallel) {
    List<Type> types = parallel.types();
    Expression expression = parallel;
    var opened = new ArrayList<Variable>();
    for (Map.Entry<Variable, Variable> entry : handles.entrySet()) {
      Variable array = entry.getKey();
      Combiner sum = out.sum(List.of(Type.of(array.primitive())));
      var bins =
          new Bins(List.of((Variable) adjoint(array)), array.type().rank(), Optional.of(sum));
      List<Variable> inner = Builder.variables("each", types);
      var body = new Body(List.of(new Statement(inner, expression)), List.copyOf(inner));
      expression = new Accumulate(entry.getValue(), bins, body);
      types = Lists.concat(List.of(array.type()), types);
      opened.addFirst(array);
    }
    handles.clear();
    List<Variable> results = out.let("adjoint", types, expression);
    Lists.<Variable, Atom>pairwise(opened, results.subList(0, opened.size()), this::set);
    return Lists.drop(results, opened.size());
  }
}
