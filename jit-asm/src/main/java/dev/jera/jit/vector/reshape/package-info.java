/**
 * Steps from the imperative IR to itself that turn one independent loop into lane code: strips of
 * iterations, folds across lanes, scratch blocks with the lane innermost, transposed copies of
 * rows, and register tiles. {@link dev.jera.jit.vector.reshape.Strips} puts them in order.
 */
@NullMarked
package dev.jera.jit.vector.reshape;

import org.jspecify.annotations.NullMarked;
