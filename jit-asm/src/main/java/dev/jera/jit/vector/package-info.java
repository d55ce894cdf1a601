/**
 * The vectoriser. It takes a CPU kernel in the imperative IR and gives a second version, in which
 * chosen loops call methods made of Vector API operations, together with the logic that moves from
 * the scalar version to that one once it is fast. Both versions give the same bits.
 *
 * <p>A {@link dev.jera.jit.vector.Plan} picks the loops. Each is reshaped into lane code, widened
 * into the vector IR, and emitted; {@code docs/vectoriser.md} tells the whole story.
 */
@NullMarked
package dev.jera.jit.vector;

import org.jspecify.annotations.NullMarked;
