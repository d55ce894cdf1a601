/**
 * Turns the imperative IR into scalar bytecode. Whatever the input, no method that comes out is too
 * large for HotSpot to compile.
 *
 * <p>A type narrower than 32 bits is held in an {@code int}, sign-extended if it is signed and
 * otherwise zero-extended; an {@code f16} is held as its bits. Every operation restores that form.
 */
@NullMarked
package dev.jera.jit.emit;

import org.jspecify.annotations.NullMarked;
