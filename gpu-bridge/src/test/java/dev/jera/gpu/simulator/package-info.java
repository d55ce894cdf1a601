/**
 * A stand-in for an NVIDIA GPU, so that the algorithms that need warps are tested without one. It
 * runs finished kernels step by step, and is stricter than the hardware.
 */
@NullMarked
package dev.jera.gpu.simulator;

import org.jspecify.annotations.NullMarked;
