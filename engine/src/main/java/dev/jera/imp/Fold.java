package dev.jera.imp;

import java.util.List;

/**
 * A reduction or scan that a loop carries. The accumulators have their starting values before the
 * loop, which need not be the neutral ones, and change only by {@link Code.Combine}.
 *
 * @param step joins the operands, on the right, into the accumulators. It is associative. Apart
 *     from those, it reads only its own temporaries and what the loop does not change.
 * @param scanned whether the loop's body reads the accumulators after it has combined into them
 */
public record Fold(
    List<Local> accumulators,
    List<Local> operands,
    List<Term> neutral,
    List<Code> step,
    boolean commutative,
    boolean scanned) {}
