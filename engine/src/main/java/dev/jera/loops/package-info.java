/**
 * Transformations of the imperative IR that make its loops cheap. {@link dev.jera.loops.Loops}
 * lists them. Each gives code with the same results and the same first failure, in time and space
 * linear in its input for a given depth of nesting.
 *
 * <p>The passes reason about <em>stable</em> locals: those that one statement assigns, and those
 * that the loop at hand does not assign. A slot that is assigned only inside a loop carries nothing
 * from one iteration to the next, or out of the loop.
 */
@NullMarked
package dev.jera.loops;

import org.jspecify.annotations.NullMarked;
