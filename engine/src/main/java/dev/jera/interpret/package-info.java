/**
 * The {@code interpreter} back end, which is the oracle for the others.
 *
 * <p>It takes the core IR after differentiation and the ownership pass, at any later stage too, and
 * runs it on one thread, in program order. Updates work in place. It trusts nothing that the IR
 * claims: an unchecked index out of range, or an array whose shape is not its declared one, is an
 * {@link java.lang.IllegalStateException}, because it is a fault of the compiler.
 */
@NullMarked
package dev.jera.interpret;

import org.jspecify.annotations.NullMarked;
