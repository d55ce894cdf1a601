/**
 * Turns the body of a {@link dev.jera.imp.Code.GridLaunch} into a {@link
 * dev.jera.gpu.kernel.DeviceKernel}, which a printer can follow step by step.
 *
 * <p>A kernel is compiled when it is launched, for what is then known about its arguments. Partial
 * evaluation folds sizes in, drops the checks and clamps that cannot matter, does {@code i64}
 * arithmetic in 32 bits where the values fit, and unrolls short loops. Small private arrays then
 * become registers, neighbouring accesses become wide ones, and checks become reports. None of this
 * changes a result.
 *
 * <p><b>What a body must keep to.</b> It allocates only shared and private blocks: the former in
 * shapes of literals and arguments, the latter of literals. All threads of a block reach each
 * barrier together, and all of a warp each shuffle. A local that is read after a branch or loop has
 * a value on every path. Every block starts and ends on a 16-byte boundary.
 */
@NullMarked
package dev.jera.gpu.kernel;

import org.jspecify.annotations.NullMarked;
