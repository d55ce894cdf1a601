package dev.jera.spark;

import dev.jera.Signature;
import dev.jera.Structure;
import dev.jera.spark.plan.BatchWork;
import java.io.Serializable;
import java.lang.reflect.Array;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.apache.spark.sql.execution.vectorized.OnHeapColumnVector;
import org.apache.spark.sql.execution.vectorized.WritableColumnVector;
import org.apache.spark.sql.vectorized.ColumnVector;

/** Makes columns of an entry point's results for each batch. */
record Mapping(Caller caller, List<Output> outputs) implements BatchWork.Extend {
  /** A result. It is named after its field in a record or tuple, or else after the entry point. */
  record Output(String name, ColumnType type) implements Serializable {}

  static List<Output> outputs(Signature entry) {
    List<Structure.Field> fields =
        entry.resultStructure() instanceof Structure.Product product
            ? product.fields()
            : List.of(new Structure.Field(entry.name(), entry.resultStructure()));
    return fields.stream()
        .map(
            field ->
                new Output(
                    field.name(),
                    ColumnType.of(field.structure()).orElseThrow(() -> notColumns(entry))))
        .toList();
  }

  private static IllegalArgumentException notColumns(Signature entry) {
    return new IllegalArgumentException(
        "%s returns %s, but columns need an array of numbers or bools, or a tuple or record of them"
            .formatted(entry.name(), entry.result()));
  }

  @Override
  public Function<Batch, List<ColumnVector>> open() {
    Function<Batch, Object> call = caller.open();
    List<OnHeapColumnVector> columns =
        outputs.stream()
            .map(output -> new OnHeapColumnVector(1, output.type().dataType()))
            .toList();
    return batch -> {
      Object result = call.apply(batch);
      for (int i = 0; i < columns.size(); i++) {
        columns.get(i).reset();
        append(columns.get(i), values(outputs.get(i), result, batch.rows()));
      }
      return List.copyOf(columns);
    };
  }

  private Object values(Output output, Object result, int rows) {
    Object values =
        switch (result) {
          case List<?> tuple -> tuple.get(Integer.parseInt(output.name()));
          case Map<?, ?> fields -> Objects.requireNonNull(fields.get(output.name()));
          default -> result;
        };
    if (Array.getLength(values) != rows) {
      throw new IllegalArgumentException(
          "%s returned %s rows for a batch of %s".formatted(caller, Array.getLength(values), rows));
    }
    return values;
  }

  private static void append(WritableColumnVector column, Object array) {
    switch (array) {
      case byte[] values -> column.appendBytes(values.length, values, 0);
      case short[] values -> column.appendShorts(values.length, values, 0);
      case int[] values -> column.appendInts(values.length, values, 0);
      case long[] values -> column.appendLongs(values.length, values, 0);
      case float[] values -> column.appendFloats(values.length, values, 0);
      case double[] values -> column.appendDoubles(values.length, values, 0);
      case boolean[] values -> {
        for (boolean value : values) {
          column.appendBoolean(value);
        }
      }
      default -> {
        for (Object row : (Object[]) array) {
          column.appendArray(Array.getLength(row));
          append(column.arrayData(), row);
        }
      }
    }
  }

  @Override
  public String toString() {
    return "Futhark map " + caller;
  }
}
