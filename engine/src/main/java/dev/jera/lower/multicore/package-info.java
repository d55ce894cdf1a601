/**
 * The kernel algorithms for a CPU: maps over boxes, reductions over chunks, chained scans, and
 * histograms. The order in which floats are combined depends on the input's size alone, except
 * where threads share bins.
 */
@NullMarked
package dev.jera.lower.multicore;

import org.jspecify.annotations.NullMarked;
