/**
 * Runs Futhark inside the JVM. {@link dev.jera.Engine} turns source text into a {@link
 * dev.jera.Program}, whose entry points take and give Java values. Everything here is safe to use
 * from many threads, and nothing accepts or returns {@code null}.
 */
@NullMarked
package dev.jera;

import org.jspecify.annotations.NullMarked;
