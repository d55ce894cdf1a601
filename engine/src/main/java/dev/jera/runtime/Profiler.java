package dev.jera.runtime;

import dev.jera.diagnostic.Span;

/** Hears of each kernel that has run, on any thread. */
public interface Profiler {
  void ran(String kernel, Span span, long nanoseconds);
}
