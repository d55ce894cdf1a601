/**
 * Kernel extraction: gives every {@code Parallel} of the core IR a {@link dev.jera.core.Level}, for
 * any {@link dev.jera.core.Target}.
 *
 * <p>Perfect nests of maps become one index space. A nest that has more parallelism inside gets
 * several versions, and a test on its sizes picks one as the program runs: the outer levels alone;
 * a thread block to each outer point; or the nest distributed over its statements, with loops,
 * branches and accumulators moved outside it. What a GPU thread cannot do is looped over by the
 * host.
 *
 * <p>A definition that kernels call has a separate, sequential copy. Unreachable ones are dropped.
 */
@NullMarked
package dev.jera.extract;

import org.jspecify.annotations.NullMarked;
