/**
 * The kernel algorithms of GPUs: from a {@code Parallel} to launches in the imperative IR, which
 * both GPU back ends print. {@link dev.jera.lower.grid.GridHost} picks among them.
 *
 * <p>The code of a point is lowered once and emitted wherever an algorithm needs it, so a local may
 * be assigned in many places. Short loops and small private arrays are written as such; the back
 * ends unroll the former and keep the latter in registers once they know the sizes.
 *
 * <p>In the output every thread of a block reaches each barrier, and every thread of a warp each
 * shuffle. A kernel allocates only shared and private memory, in sizes that are known at launch. A
 * combiner is never applied to anything but real values and its neutral element.
 */
@NullMarked
package dev.jera.lower.grid;

import org.jspecify.annotations.NullMarked;
