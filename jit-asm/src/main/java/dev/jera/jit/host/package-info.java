/**
 * Runs an imperative program's host code on any device: links its procedures as they are first
 * called, keeps its globals and tables, and carries arguments and results across entry points.
 */
@NullMarked
package dev.jera.jit.host;

import org.jspecify.annotations.NullMarked;
