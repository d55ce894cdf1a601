package dev.jera.gpu.device;

import dev.jera.core.Target;
import java.util.function.Supplier;

/**
 * A device that a back end has found but not yet started.
 *
 * @param doubles whether it computes with {@code f64}
 */
public record Candidate(
    String name,
    boolean isGpu,
    boolean doubles,
    long memoryBytes,
    Target target,
    Supplier<Driver> start) {}
