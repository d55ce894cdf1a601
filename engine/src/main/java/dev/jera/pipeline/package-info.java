/**
 * Takes a program's text to something that runs. {@link dev.jera.pipeline.Passes} lists the passes,
 * a runner times, verifies and shows them, and {@link dev.jera.pipeline.Pipeline} is the way in. A
 * fault in the program throws {@link dev.jera.diagnostic.Rejection}, and one in the compiler {@link
 * dev.jera.pipeline.PassFailure}. Compilations share no state, so any number may run at once.
 */
@NullMarked
package dev.jera.pipeline;

import org.jspecify.annotations.NullMarked;
