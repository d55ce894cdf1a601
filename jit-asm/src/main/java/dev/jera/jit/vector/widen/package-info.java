/**
 * Turns lane code into the vector IR, for a given number of lanes and size of register.
 *
 * <p>A uniform value stays a scalar. A linear one is a scalar for its first lane and a stride, and
 * becomes a vector only where it meets one. Any other is as many registers as its type needs. Where
 * lanes diverge, a mask says which are running; code that touches memory or can fail runs only if
 * some lane is. Whatever has no vector form is run lane by lane by a scalar procedure.
 */
@NullMarked
package dev.jera.jit.vector.widen;

import org.jspecify.annotations.NullMarked;
