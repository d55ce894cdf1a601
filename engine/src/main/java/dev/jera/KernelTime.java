package dev.jera;

import java.time.Duration;

/** How often a kernel has run, and for how long in all. */
public record KernelTime(String name, Location location, long launches, Duration total) {}
