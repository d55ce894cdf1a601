package dev.jera.optimise.fuse;

import dev.jera.core.Atom;
import dev.jera.core.Atom.Literal;
import dev.jera.core.Body;
import dev.jera.core.Builder;
import dev.jera.core.Definition;
import dev.jera.core.Expression;
import dev.jera.core.Expression.Contribute;
import dev.jera.core.Expression.Index;
import dev.jera.core.Expression.Operation;
import dev.jera.core.Expression.Parallel;
import dev.jera.core.Expression.Prefix;
import dev.jera.core.Rewriter;
import dev.jera.core.Sink;
import dev.jera.core.Statement;
import dev.jera.core.Subscript;
import dev.jera.core.Variable;
import dev.jera.optimise.analysis.Statements;
import dev.jera.scalar.Constant;
import dev.jera.scalar.Operator;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Gets the last element of a scan from a reduction of its own. The scanned array then need not
 * exist before its consumer starts, so the two can fuse, as in a filter or a partition. If they do
 * not, the reduction joins the scan again.
 *
 * <p>Floats are left alone, since a reduction may round in another way than the scan.
 */
public final class ScanTotals extends Rewriter {
  /** The most operations that are repeated for each element. */
  private static final int REPEATED = 48;

  private final Map<Atom, Operation> operations = new HashMap<>();
  private final Set<Variable> wanted = new HashSet<>();
  private final Map<Variable, Atom> totals = new HashMap<>();
  private boolean changed;

  private ScanTotals() {
    super(new Builder());
  }

  public static Optional<Definition> run(Definition definition) {
    var pass = new ScanTotals();
    var scanned = new HashSet<Variable>();
    Statements.forEach(
        definition.body().statements(),
        statement -> {
          switch (statement.expression()) {
            case Operation operation -> pass.operations.put(statement.result(), operation);
            case Parallel parallel when parallel.scans() -> scanned.addAll(statement.results());
            case Index read when scanned.contains(read.array()) && pass.isLast(read) ->
                pass.wanted.add(read.array());
            default -> {}
          }
        });
    return pass.wanted.isEmpty()
        ? Optional.empty()
        : Optional.of(pass.definition(definition)).filter(_ -> pass.changed);
  }

  private boolean isLast(Index read) {
    if (read.array().type().rank() != 1
        || !(read.subscripts().getFirst() instanceof Subscript.At(Atom index))) {
      return false;
    }
    Atom length = read.array().shape().getFirst();
    return length instanceof Literal(Constant known)
        ? Statements.is(index, known.bits() - 1)
        : new Operation(Operator.SUBTRACT, Primitive.I64, List.of(length, Atom.of(1)))
            .equals(operations.get(index));
  }

  @Override
  public void statement(Statement old) {
    if (old.expression() instanceof Index read
        && totals.containsKey(read.array())
        && isLast(read)) {
      changed = true;
      replace(old.result(), totals.get(read.array()));
      return;
    }
    if (old.expression() instanceof Parallel scan
        && old.results().stream().anyMatch(wanted::contains)) {
      for (int k = 0; k < scan.statements().size(); k++) {
        if (scan.statements().get(k).expression() instanceof Prefix prefix) {
          reduce(scan, old.results(), k, prefix);
        }
      }
    }
    super.statement(old);
  }

  private void reduce(Parallel scan, List<Variable> results, int position, Prefix prefix) {
    Body element = Statements.slice(scan.statements().subList(0, position), prefix.values());
    if (prefix.values().stream().anyMatch(value -> value.primitive().isFloat())
        || !Statements.costAtMost(element.statements(), REPEATED)
        || Statements.contain(element.statements(), ScanTotals::happensOnce)) {
      return;
    }
    var sink = new Sink.Reduce(prefix.combiner(), prefix.values());
    List<Variable> reduced = out.parallel(parallel(scan.with(element.statements(), List.of(sink))));
    List<Variable> running = scan.statements().get(position).results();
    Lists.pairwise(
        scan.sinks(),
        scan.bySink(results),
        (Sink output, List<Variable> arrays) -> {
          if (output instanceof Sink.Collect collect && running.contains(collect.value())) {
            totals.put(arrays.getFirst(), reduced.get(running.indexOf(collect.value())));
          }
        });
  }

  private static boolean happensOnce(Expression expression) {
    return expression instanceof Prefix || expression instanceof Contribute;
  }
}
