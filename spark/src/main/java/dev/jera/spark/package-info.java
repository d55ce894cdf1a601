/**
 * Runs entry points on Apache Spark. A {@link dev.jera.spark.Futhark} program and a Dataset go in;
 * a Dataset with more columns, or a summary, comes out. Types are checked on the driver. Batches
 * are off the heap only while a call runs, so a task has nothing to free however it ends.
 */
@NullMarked
package dev.jera.spark;

import org.jspecify.annotations.NullMarked;
