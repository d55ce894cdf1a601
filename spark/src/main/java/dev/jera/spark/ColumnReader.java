package dev.jera.spark;

import java.lang.reflect.Array;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;

/** Turns one task's batches of a column into Java arrays, and refuses nulls and ragged rows. */
final class ColumnReader {
  private final String name;
  private final ColumnType type;
  private final Class<?> batchClass;

  /** The sizes of a row. Those that the type leaves open are the first row's. */
  private final int[] sizes;

  ColumnReader(String name, ColumnType type) {
    this.name = name;
    this.type = type;
    this.batchClass = type.noRows().getClass();
    this.sizes = type.sizes().stream().mapToInt(Integer::intValue).toArray();
  }

  Object read(ColumnVector column, int rows) {
    return read(new ColumnarArray(column, 0, rows), batchClass, 0, column.hasNull());
  }

  private Object read(ColumnarArray values, Class<?> arrayClass, int depth, boolean mayHaveNull) {
    int count = values.numElements();
    for (int i = 0; mayHaveNull && i < count; i++) {
      if (values.isNullAt(i)) {
        throw new IllegalArgumentException(
            "column %s has a null%s, and Futhark has none; drop or fill it first"
                .formatted(name, depth == 0 ? "" : " inside an array"));
      }
    }
    if (depth == sizes.length) {
      return scalars(values);
    }
    var rows = (Object[]) Array.newInstance(arrayClass.componentType(), count);
    for (int i = 0; i < count; i++) {
      ColumnarArray row = values.getArray(i);
      requireSize(depth, row.numElements());
      rows[i] = read(row, arrayClass.componentType(), depth + 1, true);
    }
    return rows;
  }

  private void requireSize(int depth, int size) {
    if (sizes[depth] == ColumnType.ANY) {
      sizes[depth] = size;
    } else if (sizes[depth] != size) {
      throw new IllegalArgumentException(
          "column %s is ragged: it has an array of length %s where %s is expected"
              .formatted(name, size, sizes[depth]));
    }
  }

  private Object scalars(ColumnarArray values) {
    return switch (type.element()) {
      case BOOL -> values.toBooleanArray();
      case I8, U8 -> values.toByteArray();
      case I16, U16 -> values.toShortArray();
      case I32, U32 -> values.toIntArray();
      case I64, U64 -> values.toLongArray();
      case F16, F32 -> values.toFloatArray();
      case F64 -> values.toDoubleArray();
    };
  }
}
