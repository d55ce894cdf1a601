/**
 * Optimisation of the core IR, before kernels are extracted: inlining, simplification, hoisting,
 * fusion and the interchange of sums. {@link dev.jera.optimise.Optimiser} lists the steps.
 *
 * <p>The output gives the same results as the input whenever that does not fail, except that a
 * reduction may be grouped in another way. If the input fails an assertion or a check of sizes then
 * the output fails too, though perhaps at another check. A check of an index or a divisor may go
 * with the computation that it guards, if nothing needs that.
 */
@NullMarked
package dev.jera.optimise;

import org.jspecify.annotations.NullMarked;
