package dev.jera.pipeline;

import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * A program after one stage of compilation.
 *
 * @param time what the pass took; the back end's stages are made only when their text is wanted
 */
public record Snapshot(String name, Optional<Duration> time, Supplier<String> text) {}
