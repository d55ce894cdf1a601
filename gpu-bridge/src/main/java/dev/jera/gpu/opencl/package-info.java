/**
 * The {@code opencl} back end: prints kernels as OpenCL C 1.2, and runs them through the ICD
 * loader. On NVIDIA's GPUs it reaches warp shuffles and float atomics through inline PTX. Names and
 * numbers are those of {@code CL/cl.h}.
 */
@NullMarked
package dev.jera.gpu.opencl;

import org.jspecify.annotations.NullMarked;
