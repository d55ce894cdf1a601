/**
 * Makes updates safe to run in place.
 *
 * <p>The input is core IR at any stage, in which an update means a new array. The output means the
 * same, and also gives the same results when updates, scatters and accumulators overwrite their
 * operand. In it, a {@code Copy} stands wherever the old contents are still needed or belong to
 * someone else, and none stands where its operand would do as well. The results of an entry point
 * share memory with nothing but a consumed argument.
 *
 * <p>The results of {@code Parallel}, {@code Prefix}, {@code ArrayOf}, {@code Concatenate}, {@code
 * Blank} and {@code Copy} are taken to be fresh. {@code Index}, {@code Transpose}, {@code Reshape}
 * and {@code Opaque} share their operand's memory. Updates and bins take their operand's over.
 */
@NullMarked
package dev.jera.ownership;

import org.jspecify.annotations.NullMarked;
