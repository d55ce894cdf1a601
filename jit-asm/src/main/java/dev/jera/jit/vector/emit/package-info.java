/**
 * Turns each leaf of vector code into a JVM method, and has C2 compile it before it is ever run.
 * This is the only package that names the Vector API, so it must not be loaded without the
 * incubator module.
 */
@NullMarked
package dev.jera.jit.vector.emit;

import org.jspecify.annotations.NullMarked;
