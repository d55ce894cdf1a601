package dev.jera.lower;

import static dev.jera.imp.Terms.ONE;
import static dev.jera.imp.Terms.ZERO;
import static dev.jera.imp.Terms.add;
import static dev.jera.imp.Terms.literal;
import static dev.jera.imp.Terms.multiply;
import static dev.jera.imp.Terms.select;

import dev.jera.core.Atom;
import dev.jera.core.Body;
import dev.jera.core.Definition;
import dev.jera.core.Expression.Accumulate;
import dev.jera.core.Expression.ArrayOf;
import dev.jera.core.Expression.Blank;
import dev.jera.core.Expression.Call;
import dev.jera.core.Expression.Check;
import dev.jera.core.Expression.Concatenate;
import dev.jera.core.Expression.Contribute;
import dev.jera.core.Expression.Copy;
import dev.jera.core.Expression.CustomAdjoint;
import dev.jera.core.Expression.Derivative;
import dev.jera.core.Expression.If;
import dev.jera.core.Expression.Index;
import dev.jera.core.Expression.Loop;
import dev.jera.core.Expression.Opaque;
import dev.jera.core.Expression.Operation;
import dev.jera.core.Expression.Parallel;
import dev.jera.core.Expression.Prefix;
import dev.jera.core.Expression.Reshape;
import dev.jera.core.Expression.Transpose;
import dev.jera.core.Expression.Update;
import dev.jera.core.FreeVariables;
import dev.jera.core.Lambda;
import dev.jera.core.Level;
import dev.jera.core.Statement;
import dev.jera.core.Subscript;
import dev.jera.core.Target;
import dev.jera.core.Type;
import dev.jera.core.Variable;
import dev.jera.diagnostic.Fault;
import dev.jera.diagnostic.Span;
import dev.jera.imp.Code;
import dev.jera.imp.CodeBuilder;
import dev.jera.imp.Local;
import dev.jera.imp.Pointer;
import dev.jera.imp.Term;
import dev.jera.scalar.Constant;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * Lowers the statements of one definition. Statements may be lowered more than once, as the passes
 * of a scan do; a variable then stands for its latest value.
 */
public final class Lowering {
  /** A longer literal is copied from a table rather than stored element by element. */
  private static final int LONGEST_STORED_LITERAL = 16;

  private final CodeBuilder code = new CodeBuilder();
  private final Linker linker;
  private final Origins origins;
  private final Map<Variable, Value> values = new HashMap<>();
  private final Map<Variable, View> placements = new HashMap<>();
  private final Map<Variable, BinWriter> accumulators = new HashMap<>();
  private Site site;
  private boolean rehearsing;

  Lowering(Linker linker, Definition definition, Site site) {
    this.linker = linker;
    this.origins = new Origins(definition);
    this.site = site;
  }

  public CodeBuilder code() {
    return code;
  }

  public Target target() {
    return linker.target();
  }

  public Site site() {
    return site;
  }

  boolean isInKernel() {
    return site != linker.host();
  }

  Origins origins() {
    return origins;
  }

  /** Names a new kernel. */
  public Code.Kernel kernel(String kind, Span span) {
    return linker.kernel(kind, span);
  }

  /** The code that the action writes for another site, kept out of the current block. */
  public List<Code> at(Site inner, Runnable action) {
    Site outer = site;
    site = inner;
    List<Code> block = code.block(action);
    site = outer;
    return block;
  }

  /**
   * Lowers statements that will run again, so without their contributions to outer accumulators.
   */
  public void rehearse(Runnable action) {
    Map<Variable, BinWriter> open = Map.copyOf(accumulators);
    boolean before = rehearsing;
    accumulators.clear();
    rehearsing = true;
    action.run();
    rehearsing = before;
    accumulators.putAll(open);
  }

  public void bind(Variable variable, Value value) {
    values.put(variable, value);
  }

  public void bind(Variable variable, Term term) {
    bind(variable, new Value.Scalar(term));
  }

  public void bind(List<Variable> variables, List<? extends Value> bound) {
    Lists.<Variable, Value>pairwise(variables, bound, values::put);
  }

  public Value value(Atom atom) {
    return switch (atom) {
      case Atom.Literal(Constant constant) -> new Value.Scalar(new Term.Literal(constant));
      case Variable variable -> Objects.requireNonNull(values.get(variable), variable.name());
    };
  }

  public List<Value> values(List<? extends Atom> atoms) {
    return Lists.map(atoms, this::value);
  }

  public Term term(Atom atom) {
    return ((Value.Scalar) value(atom)).term();
  }

  public List<Term> terms(List<? extends Atom> atoms) {
    return Lists.map(atoms, this::term);
  }

  public View view(Atom array) {
    return (View) value(array);
  }

  /** A new row-major array. */
  public View allocate(String name, Primitive element, List<Term> shape) {
    var pointer = new Pointer(name, element, site.space());
    code.emit(new Code.Allocate(pointer, shape));
    return View.rowMajor(pointer, ZERO, shape);
  }

  /** A new array with a row for each point of the outer shape. */
  public View allocate(String name, List<Term> outer, Type row) {
    return allocate(name, row.primitive(), Lists.concat(outer, terms(row.shape())));
  }

  /** A new array with the same value in each of its rows. */
  public View filled(String name, Term count, Term value) {
    View array = allocate(name, value.type(), List.of(count));
    fill(array, new Value.Scalar(value));
    return array;
  }

  /** Puts the same value at each place along the outer dimensions of an array. */
  public void fill(View array, Value value) {
    site.run(this, Points.filling(this, array, value));
  }

  /**
   * If the statements, which are about to be lowered, build the value, has them build it in the
   * given memory. Nothing else may use that memory meanwhile.
   */
  public void place(List<Statement> statements, Atom value, View destination) {
    if (origins.isPlaceable(value, statements)) {
      placements.put(origins.of((Variable) value), destination);
    }
  }

  /** Where a fresh array is to be built. */
  public View destination(Variable array) {
    return placement(array).orElseGet(() -> allocate(array.name(), List.of(), array.type()));
  }

  /** The shapes must be evidently equal, since the check that they are may still be to come. */
  Optional<View> placement(Variable array) {
    return Optional.ofNullable(placements.remove(array))
        .filter(placed -> placed.shape().equals(terms(array.shape())));
  }

  /** The element of a cell, as it is now; any other view as it stands. */
  public Value read(View view) {
    return view.rank() == 0
        ? new Value.Scalar(code.local(view.pointer().name(), view.load()))
        : view;
  }

  /** Puts a value in a cell or an array, unless it is there already. */
  public void write(View destination, Value value) {
    switch (value) {
      case Value.Scalar(Term term) ->
          site.once(this, () -> code.store(destination.pointer(), destination.offset(), term));
      case View source -> {
        if (!source.equals(destination)) {
          site.copy(this, destination, source);
        }
      }
    }
  }

  public void write(List<View> destinations, List<Value> written) {
    Lists.<View, Value>pairwise(destinations, written, this::write);
  }

  /** The array in new row-major memory. */
  public View copy(View source) {
    View copy = allocate(source.pointer().name(), source.pointer().element(), source.shape());
    write(copy, source);
    return copy;
  }

  View rowMajor(View view) {
    return view.isRowMajor() ? view : copy(view);
  }

  public List<Value> apply(Lambda lambda, List<Value> arguments) {
    bind(lambda.parameters(), arguments);
    return body(lambda.body());
  }

  public List<Value> body(Body body) {
    body.statements().forEach(this::statement);
    return values(body.results());
  }

  public void statement(Statement statement) {
    List<Variable> results = statement.results();
    switch (statement.expression()) {
      case Operation(Operator operator, Primitive type, List<Atom> operands) -> {
        var term = new Term.Apply(operator, type, terms(operands));
        bind(statement.result(), code.local(statement.result().name(), term));
      }
      case Check check -> check(check);
      case Index index ->
          bind(statement.result(), read(select(view(index.array()), index.subscripts())));
      case Update update -> {
        write(select(view(update.array()), update.subscripts()), value(update.value()));
        bind(statement.result(), view(update.array()));
      }
      case Transpose transpose ->
          bind(statement.result(), view(transpose.array()).transpose(transpose.order()));
      case Reshape reshape -> {
        View source = view(reshape.array());
        List<Term> shape = terms(reshape.shape());
        bind(
            statement.result(),
            source.reshape(shape).or(() -> copy(source).reshape(shape)).orElseThrow());
      }
      case Concatenate concatenate -> concatenate(statement.result(), concatenate.parts());
      case ArrayOf literal -> arrayOf(statement.result(), literal.rows());
      case Blank _ -> bind(statement.result(), destination(statement.result()));
      case Copy copy -> {
        bind(statement.result(), destination(statement.result()));
        write(view(statement.result()), view(copy.array()));
      }
      case Opaque opaque -> bind(statement.result(), value(opaque.value()));
      case If branch -> new Branching(this, branch, results).lower();
      case Loop loop -> new Looping(this, loop).lower(results);
      case Call call -> linker.call(this, call, results);
      case Parallel parallel -> {
        var points = new Points(this, parallel, results);
        bind(
            results, (parallel.level() == Level.SEQUENTIAL ? Site.THREAD : site).run(this, points));
      }
      case Accumulate accumulate -> {
        accumulators.put(accumulate.handle(), BinWriter.accumulator(this, accumulate.bins()));
        bind(results, Lists.concat(values(accumulate.bins().arrays()), body(accumulate.body())));
      }
      case Contribute(Variable handle, List<Atom> indices, List<Atom> contributed) -> {
        if (!rehearsing || accumulators.containsKey(handle)) {
          accumulator(handle).write(terms(indices), values(contributed));
        }
      }
      case Prefix _, Derivative _, CustomAdjoint _ ->
          throw new IllegalStateException("cannot lower " + statement + " here");
    }
  }

  /** Once an argument has the size that its type requires, its strides are in terms of that. */
  private void check(Check check) {
    List<Term> shown = terms(check.values());
    code.emit(new Code.Check(term(check.condition()), check.fault(), shown));
    if (check.fault().kind() == Fault.Kind.ARGUMENT && shown.getFirst() instanceof Local actual) {
      UnaryOperator<Term> known = size -> size.equals(actual) ? shown.getLast() : size;
      values.replaceAll(
          (_, value) ->
              switch (value) {
                case Value.Scalar(Term size) -> new Value.Scalar(known.apply(size));
                case View view when view.isRowMajor() ->
                    View.rowMajor(view.pointer(), view.offset(), Lists.map(view.shape(), known));
                case View view -> view;
              });
    }
  }

  /** Where contributions to a handle go. */
  public BinWriter accumulator(Variable handle) {
    return Objects.requireNonNull(accumulators.get(handle));
  }

  /** The handles of the open accumulators that a {@code Parallel} contributes to. */
  public List<Variable> handles(Parallel parallel) {
    return accumulators.isEmpty()
        ? List.of()
        : Lists.filter(
            FreeVariables.in(walker -> walker.expression(parallel)), accumulators::containsKey);
  }

  /** Sends contributions to a handle elsewhere from now on. */
  public void redirect(Variable handle, BinWriter writer) {
    accumulators.put(handle, writer);
  }

  private View select(View array, List<Subscript> subscripts) {
    if (subscripts.isEmpty()) {
      return array;
    }
    List<Subscript> rest = Lists.drop(subscripts, 1);
    return switch (subscripts.getFirst()) {
      case Subscript.At at -> select(array.at(term(at.index())), rest);
      case Subscript.Range(Atom start, Atom count, Atom step) ->
          select(array.at(term(start)), rest)
              .under(term(count), multiply(term(step), array.strides().getFirst()));
    };
  }

  private void concatenate(Variable result, List<Variable> parts) {
    View whole = destination(result);
    Term start = ZERO;
    for (Variable part : parts) {
      Term count = term(part.shape().getFirst());
      write(whole.rows(start, count, ONE), view(part));
      start = add(start, count);
    }
    bind(result, whole);
  }

  private void arrayOf(Variable result, List<Atom> rows) {
    boolean constant = !rows.isEmpty() && rows.stream().allMatch(Atom.Literal.class::isInstance);
    if (constant && origins.isOnlyRead(result)) {
      bind(result, table(rows));
      return;
    }
    View whole = destination(result);
    if (constant && rows.size() > LONGEST_STORED_LITERAL) {
      write(whole, table(rows));
    } else {
      for (int i = 0; i < rows.size(); i++) {
        write(whole.at(literal(i)), value(rows.get(i)));
      }
    }
    bind(result, whole);
  }

  private View table(List<Atom> literals) {
    Pointer table = linker.table(Lists.map(literals, atom -> ((Atom.Literal) atom).value()));
    return View.rowMajor(table, ZERO, List.of(literal(literals.size())));
  }
}
