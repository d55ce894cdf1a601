/**
 * A Spark operator that hands column batches to a function, and knows nothing of Futhark. A Dataset
 * goes in and a lazy one comes out. Rows are gathered into batches; those of a columnar source pass
 * as they are. The nodes are public only because Spark copies them by reflection.
 */
@NullMarked
package dev.jera.spark.plan;

import org.jspecify.annotations.NullMarked;
