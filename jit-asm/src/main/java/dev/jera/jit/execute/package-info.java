/**
 * What generated code calls while it runs, and the interfaces that it implements. A pointer is a
 * {@code long}, and nothing here checks it: the program's own checks guard all memory.
 *
 * <p>Scalars travel between methods as words, which hold {@link dev.jera.scalar.Constant#bits()}.
 */
@NullMarked
package dev.jera.jit.execute;

import org.jspecify.annotations.NullMarked;
