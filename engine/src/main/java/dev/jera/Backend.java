package dev.jera;

/** What a program runs on. Asking for one that cannot be used never gives another. */
public enum Backend {
  /** JVM bytecode on all cores, with vector kernels. The default. */
  MULTICORE,
  /** An NVIDIA GPU, through its driver. */
  CUDA,
  /** An OpenCL device. */
  OPENCL,
  /** Slow, and without optimisation: the reference for the others. */
  INTERPRETER
}
