package dev.jera;

import dev.jera.pipeline.Host;
import java.util.List;
import java.util.Locale;

/** What a program runs on. Asking for one that cannot be used never gives another. */
public enum Backend {
  /** JVM bytecode on all cores, with vector kernels. The default. */
  MULTICORE,
  /** An NVIDIA GPU, through its driver. */
  CUDA,
  /** An OpenCL device. */
  OPENCL,
  /** Slow, and without optimisation: the reference for the others. */
  INTERPRETER;

  /**
   * The names of the devices that {@link Options#device} can pick, in the order of their numbers.
   *
   * @throws UnavailableException if the back end or its driver is missing
   */
  public List<String> devices() {
    return this == INTERPRETER
        ? List.of()
        : JeraException.translating(() -> Host.provider(label()).devices());
  }

  String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
