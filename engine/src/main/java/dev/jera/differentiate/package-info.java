/**
 * Automatic differentiation: maps the core IR to core IR that has no {@code Derivative} and no
 * {@code CustomAdjoint}. Inner derivatives are expanded first, so to an outer one they are ordinary
 * code.
 *
 * <p>Only <i>active</i> variables, which depend on the function's arguments, have tangents or
 * adjoints. Forward mode computes each tangent beside its value. Reverse mode runs a scope forwards
 * and then backwards, and keeps no record of the scopes inside it: the way back runs each of them
 * again. Only loops save anything, namely their parameters at each turn.
 *
 * <p>The output has much dead and repeated code, which the optimiser removes.
 */
@NullMarked
package dev.jera.differentiate;

import org.jspecify.annotations.NullMarked;
