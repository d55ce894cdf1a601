/** Primitive types, their values, and the operations on them, shared by every stage. */
@NullMarked
package dev.jera.scalar;

import org.jspecify.annotations.NullMarked;
