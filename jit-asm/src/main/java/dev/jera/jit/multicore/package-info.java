/**
 * The back end for the CPU: pooled memory off the heap, and kernels that are cut into boxes and
 * spread over threads. Which thread runs a box never changes a result or which failure is reported.
 */
@NullMarked
package dev.jera.jit.multicore;

import org.jspecify.annotations.NullMarked;
