/**
 * Reduces the scalar operations of the core IR to the basic ones, which back ends implement.
 *
 * <p>The input has had its kernels extracted, so every earlier pass sees {@code exp} as one
 * operation. The elementary functions themselves are Futhark, in this package's resources, written
 * once for both widths. Multiply-adds are fused here and nowhere later, so a result does not depend
 * on which tier of a back end computes it.
 */
@NullMarked
package dev.jera.elementary;

import org.jspecify.annotations.NullMarked;
