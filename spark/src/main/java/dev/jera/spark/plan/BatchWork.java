package dev.jera.spark.plan;

import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.sql.vectorized.ColumnVector;

/** What each task does with its batches. Plans show its {@code toString}. */
public sealed interface BatchWork extends Serializable {
  /** The input columns of some rows, at least one. They are valid until the next batch. */
  record Batch(List<ColumnVector> columns, int rows) {}

  /** Gives each batch more columns. */
  non-sealed interface Extend extends BatchWork {
    /** Starts a task. */
    Function<Batch, List<ColumnVector>> open();
  }

  /** Turns a partition that has rows into a single row. */
  non-sealed interface Fold extends BatchWork {
    List<ColumnVector> fold(Iterator<Batch> batches);
  }
}
