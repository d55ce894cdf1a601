/**
 * Fusion of {@code Parallel} constructs that have one axis and no level yet, at any depth.
 *
 * <p>{@link dev.jera.optimise.fuse.Merging} joins two constructs of one size in one scope. {@link
 * dev.jera.optimise.fuse.Pulling} dissolves a map into the places that read it, wherever they are.
 * {@link dev.jera.optimise.fuse.ScanTotals} frees a scan from a use that would stop both. Each
 * expects simplified input, gives nothing if it finds nothing to do, and leaves dead sinks and
 * repeated statements to the simplifier. None moves a read of an array past an update of it.
 */
@NullMarked
package dev.jera.optimise.fuse;

import org.jspecify.annotations.NullMarked;
