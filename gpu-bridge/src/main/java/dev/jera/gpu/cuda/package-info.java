/**
 * The {@code cuda} back end: prints kernels as PTX, and hands that to NVIDIA's driver, which
 * assembles it for the device and caches the result. Nothing of the CUDA toolkit is needed. Names
 * and numbers are those of {@code cuda.h}.
 */
@NullMarked
package dev.jera.gpu.cuda;

import org.jspecify.annotations.NullMarked;
