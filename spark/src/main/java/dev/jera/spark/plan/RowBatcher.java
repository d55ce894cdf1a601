package dev.jera.spark.plan;

import java.util.Iterator;
import org.apache.spark.api.java.function.FlatMapFunction;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.RowToColumnConverter;
import org.apache.spark.sql.execution.vectorized.OnHeapColumnVector;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** Gathers rows into batches. Spark's operator for this allocates an array for each row. */
record RowBatcher(StructType schema, int batchRows)
    implements FlatMapFunction<Iterator<InternalRow>, ColumnarBatch> {
  @Override
  public Iterator<ColumnarBatch> call(Iterator<InternalRow> rows) {
    var converter = new RowToColumnConverter(schema);
    OnHeapColumnVector[] columns = OnHeapColumnVector.allocateColumns(batchRows, schema);
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        return rows.hasNext();
      }

      @Override
      public ColumnarBatch next() {
        for (OnHeapColumnVector column : columns) {
          column.reset();
        }
        int count = 0;
        do {
          converter.convert(rows.next(), columns);
        } while (++count < batchRows && rows.hasNext());
        return new ColumnarBatch(columns, count);
      }
    };
  }
}
