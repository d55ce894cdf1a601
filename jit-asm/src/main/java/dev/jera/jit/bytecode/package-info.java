/**
 * A typed builder of JVM methods, and the only package that knows ASM. Expressions and structured
 * statements go in; an object that implements a one-method interface comes out. Each method is a
 * class of its own, and the classes of one assembly are unloaded together.
 */
@NullMarked
package dev.jera.jit.bytecode;

import org.jspecify.annotations.NullMarked;
