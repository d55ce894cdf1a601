package dev.jera.spark.plan;

import static scala.jdk.javaapi.CollectionConverters.asJava;
import static scala.jdk.javaapi.CollectionConverters.asScala;

import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.function.FlatMapFunction;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/**
 * Runs the work on one partition, a batch at a time.
 *
 * @param inputs the positions of the work's columns in a batch
 */
record BatchTask(BatchWork work, List<Integer> inputs)
    implements FlatMapFunction<Iterator<ColumnarBatch>, ColumnarBatch> {
  @Override
  public Iterator<ColumnarBatch> call(Iterator<ColumnarBatch> partition) {
    var batches = asScala(partition).filter(batch -> batch.numRows() > 0);
    if (!batches.hasNext()) {
      return Collections.emptyIterator();
    }
    return switch (work) {
      case BatchWork.Extend extend -> {
        Function<BatchWork.Batch, List<ColumnVector>> task = extend.open();
        yield asJava(batches.map(batch -> append(batch, task.apply(select(batch)))));
      }
      case BatchWork.Fold fold -> {
        List<ColumnVector> row = fold.fold(asJava(batches.map(this::select)));
        yield List.of(new ColumnarBatch(row.toArray(ColumnVector[]::new), 1)).iterator();
      }
    };
  }

  private BatchWork.Batch select(ColumnarBatch batch) {
    TaskContext.get().killTaskIfInterrupted();
    return new BatchWork.Batch(inputs.stream().map(batch::column).toList(), batch.numRows());
  }

  private static ColumnarBatch append(ColumnarBatch batch, List<ColumnVector> more) {
    Stream<ColumnVector> given = IntStream.range(0, batch.numCols()).mapToObj(batch::column);
    return new ColumnarBatch(
        Stream.concat(given, more.stream()).toArray(ColumnVector[]::new), batch.numRows());
  }
}
