package dev.jera.gpu.device;

import java.util.function.Supplier;
import dev.jera.core.Target;
/**
 * A device that a back end has found but not yet started.
 *
 * @param doubles whether it computes with {@code f64}
 */
public record Candidate(
    String name, boolean isGpu, boolean doubles, long memoryBytes, Target target, Supplier<Driver> start) {}
