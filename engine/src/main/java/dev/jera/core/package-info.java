/**
 * The core IR: first-order, monomorphic, in A-normal form, with only scalars and arrays of scalars.
 * Elaboration produces it, and every pass up to memory planning maps it to itself.
 *
 * <p><b>Names.</b> A {@link dev.jera.core.Variable} is compared by identity and bound exactly once.
 *
 * <p><b>Sizes.</b> An array type gives each dimension as an atom that is in scope: a size that is
 * not known beforehand is bound by an earlier parameter or result of the same list. A size states
 * what is true at run time, but two different atoms may be equal, so types that must agree are only
 * required to agree in element type and rank, and there are no coercions.
 *
 * <p><b>Effects.</b> There are two: {@code Check} and {@code Contribute}. Indexing, division and
 * array sizes are unchecked, and rely on the checks and branches that come before them, so a
 * statement that is not total never moves above either. A compound statement whose results are
 * unused may be dropped with its index, division and size checks, but not with an assertion in it
 * or a contribution to an accumulator outside it.
 *
 * <p><b>Updates.</b> {@code Update}, scatters and accumulators mean a new array. The ownership pass
 * inserts a {@code Copy} wherever the old array is still needed, and from then on they work in
 * place. So passes before it cannot make a program wrong by moving a read past an update, only
 * slow.
 *
 * <p><b>Parallelism.</b> One construct, {@link dev.jera.core.Expression.Parallel}, stands for map,
 * reduce, scan, scatter, histogram, iota, replicate and any fusion of them. It has no input arrays:
 * its statements index what they need. After kernel extraction the same construct, with several
 * axes and a {@link dev.jera.core.Level}, is a SegMap, SegRed, SegScan or SegHist.
 */
@NullMarked
package dev.jera.core;

import org.jspecify.annotations.NullMarked;
