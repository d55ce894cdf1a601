/** Small applications that embed Futhark. {@code bin/example NAME} runs one. */
@NullMarked
package dev.jera.examples;

import org.jspecify.annotations.NullMarked;
