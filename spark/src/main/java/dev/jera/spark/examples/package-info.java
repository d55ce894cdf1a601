/** Spark applications that use the public API alone. Each prints its results. */
@NullMarked
package dev.jera.spark.examples;

import org.jspecify.annotations.NullMarked;
