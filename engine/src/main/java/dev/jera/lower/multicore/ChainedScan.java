package dev.jera.lower.multicore;

import static dev.jera.imp.Terms.FALSE;
import static dev.jera.imp.Terms.ONE;
import static dev.jera.imp.Terms.TRUE;
import static dev.jera.imp.Terms.ZERO;
import static dev.jera.imp.Terms.add;
import static dev.jera.imp.Terms.and;
import static dev.jera.imp.Terms.less;
import static dev.jera.imp.Terms.literal;
import static dev.jera.imp.Terms.max;
import static dev.jera.imp.Terms.not;
import static dev.jera.imp.Terms.quotient;
import static dev.jera.imp.Terms.select;
import static dev.jera.imp.Terms.subtract;

import dev.jera.core.Atom;
import dev.jera.core.Expression;
import dev.jera.core.Expression.Prefix;
import dev.jera.core.Resets;
import dev.jera.core.Sink;
import dev.jera.core.Statement;
import dev.jera.imp.Code;
import dev.jera.imp.Code.Access;
import dev.jera.imp.CodeBuilder;
import dev.jera.imp.Local;
import dev.jera.imp.Term;
import dev.jera.imp.Terms;
import dev.jera.lower.Accumulation;
import dev.jera.lower.BinWriter;
import dev.jera.lower.Lowering;
import dev.jera.lower.Points;
import dev.jera.lower.Sweep;
import dev.jera.lower.Value;
import dev.jera.lower.View;
import dev.jera.optimise.analysis.Statements;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * A scan in one pass over memory. A thread reduces a chunk, waits for the total of the chunks
 * before, passes the new total on, and sweeps the chunk again while it is still in the cache.
 *
 * <p>Chunks are taken by ticket, whatever box the scheduler has handed out, so the chunk that a
 * thread waits for has always been started.
 */
final class ChainedScan {
  private static final long CHUNK_WORK = 4 * Chunks.GRAIN;

  /** Elements between the two counters, which keeps them on separate cache lines. */
  private static final long APART = 16;

  /** The search for a reset gives up after this part of a chunk. */
  private static final long SEARCHED_PART = 16;

  private final Points points;
  private final Lowering lowering;
  private final CodeBuilder code;
  private final Chunks chunks;

  /** The next ticket, and the chunk whose turn it is to take the carries. */
  private final View tickets;

  private final View turn;
  private final Map<Prefix, List<View>> carries = new IdentityHashMap<>();

  ChainedScan(Points points) {
    this.points = points;
    this.lowering = points.lowering();
    this.code = lowering.code();
    Term work = Chunks.rowWork(points);
    this.chunks = new Chunks(points, work, quotient(literal(CHUNK_WORK), work));
    View counters = lowering.allocate("counters", Primitive.I64, List.of(literal(2 * APART)));
    this.tickets = counters.at(ZERO);
    this.turn = counters.at(literal(APART));
    lowering.write(List.of(tickets, turn), Value.of(List.of(ZERO, ZERO)));
    for (Prefix prefix : points.prefixes()) {
      List<Atom> neutral = prefix.combiner().neutral();
      carries.put(
          prefix, Lists.map(neutral, value -> lowering.allocate("carry", List.of(), value.type())));
      lowering.write(carries(prefix), lowering.values(neutral));
    }
  }

  void launch(Totals totals) {
    Map<Sink, BinWriter> writers = MulticoreHost.sharedWriters(points);
    chunks.launch(
        "segscan",
        totals,
        _ -> run(code.atomic(Access.ADD, tickets.pointer(), tickets.offset(), ONE), writers));
  }

  private void run(Term chunk, Map<Sink, BinWriter> writers) {
    Term from = chunks.start(chunk);
    Term to = chunks.end(chunk);
    var own = new Sweep(points, writers);
    code.when(less(add(chunk, ONE), chunks.count()), () -> own.rehearse(lastReset(from, to), to));

    awaitTurn(chunk);
    var sweep = new Sweep(points, writers);
    for (Prefix prefix : points.prefixes()) {
      sweep.scan(prefix).set(Lists.map(carries(prefix), lowering::read));
      var through = new Accumulation(lowering, prefix.combiner());
      through.set(sweep.scan(prefix).current());
      through.join(own.scan(prefix).current());
      lowering.write(carries(prefix), through.current());
    }
    code.atomic(Access.EXCHANGE, turn.pointer(), turn.offset(), add(chunk, ONE));

    sweep.run(List.of(), from, to);
    for (Sink.Reduce sink : Totals.reductions(points)) {
      lowering.write(chunks.partials(sink, chunk), sweep.reduction(sink).current());
    }
  }

  /**
   * Where a chunk's total may be taken from: a point near its end that resets every scan, or its
   * start.
   */
  private Term lastReset(Term from, Term to) {
    Map<Prefix, Atom> flagged = new IdentityHashMap<>();
    for (Prefix prefix : points.prefixes()) {
      Resets.flag(prefix.combiner())
          .ifPresent(position -> flagged.put(prefix, prefix.values().get(position)));
    }
    if (mayFailBeforeScans() || flagged.size() < points.prefixes().size()) {
      return from;
    }
    Term reach = quotient(subtract(to, from), literal(SEARCHED_PART));
    Term limit = code.let("limit", subtract(to, reach));
    Local at = code.local("at", to);
    Local resets = code.local("resets", FALSE);
    code.repeatWhile(
        and(not(resets), less(limit, at)),
        () -> {
          code.assign(at, subtract(at, ONE));
          List<Term> flags = new ArrayList<>();
          points.rehearse(
              List.of(code.local("i", at)),
              prefix -> flags.add(lowering.term(Objects.requireNonNull(flagged.get(prefix)))));
          code.assign(resets, flags.stream().reduce(TRUE, Terms::and));
        });
    return code.let("reset", max(from, select(resets, at, from)));
  }

  /** If so, points are taken in order, so that the first failure is the one that is reported. */
  private boolean mayFailBeforeScans() {
    List<Statement> statements = points.parallel().statements();
    int last = Lists.map(statements, Statement::expression).indexOf(points.prefixes().getLast());
    return Statements.contain(
        statements.subList(0, last),
        one -> one instanceof Expression.Check || one instanceof Expression.Call);
  }

  private void awaitTurn(Term chunk) {
    Local current = code.atomic(Access.LOAD, turn.pointer(), turn.offset());
    code.repeatWhile(
        less(current, chunk),
        () -> {
          code.emit(Code.Synchronise.PAUSE);
          code.assign(current, code.atomic(Access.LOAD, turn.pointer(), turn.offset()));
        });
  }

  private List<View> carries(Prefix prefix) {
    return Objects.requireNonNull(carries.get(prefix));
  }
}
