/**
 * Local improvement of the core IR, at any stage before the ownership pass.
 *
 * <p>{@link dev.jera.optimise.simplify.Simplifier} goes forward through a definition once. It sends
 * each statement through the rules for its kind, which see the simplified definitions of its
 * operands and the facts that hold where it stands. Rules leave dead statements behind, for {@link
 * dev.jera.optimise.simplify.DeadCode}.
 *
 * <p>Rules on floats keep every bit of a result, the payload of a NaN aside. Rules on integers hold
 * when they wrap. No rule reads an array later than the program did, or shares one that the program
 * did not, if that array may be updated in place.
 */
@NullMarked
package dev.jera.optimise.simplify;

import org.jspecify.annotations.NullMarked;
