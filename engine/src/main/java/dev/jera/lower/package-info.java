/**
 * Memory planning and lowering: from the core IR, after kernel extraction and the ownership pass,
 * to the imperative IR.
 *
 * <p>Every array becomes a {@link dev.jera.lower.View} of a block, so slices, transposes and most
 * reshapes cost nothing. An array that is bound for a row of a larger one is built there. Updates
 * work in place. What differs between the host, a thread block and a thread, and between CPUs and
 * GPUs, is behind {@link dev.jera.lower.Site}. Two passes over the result then hoist allocations
 * out of kernels' loops and free each block after its last use.
 */
@NullMarked
package dev.jera.lower;

import org.jspecify.annotations.NullMarked;
