package dev.jera.spark;

import dev.jera.ElementType;
import dev.jera.Structure;
import java.io.Serializable;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/**
 * An array of scalars, seen as a column with a row for each index of its first dimension.
 *
 * @param sizes those of a row: none for a scalar, and {@link #ANY} where the type has no constant
 */
record ColumnType(ElementType element, List<Integer> sizes) implements Serializable {
  static final int ANY = -1;

  static Optional<ColumnType> of(Structure structure) {
    if (!(structure instanceof Structure.Array column)) {
      return Optional.empty();
    }
    var sizes = new ArrayList<Integer>();
    Structure row = column.row();
    while (row instanceof Structure.Array(String size, Structure inner)) {
      sizes.add(size.matches("\\d{1,9}") ? Integer.parseInt(size) : ANY);
      row = inner;
    }
    return row instanceof Structure.Scalar(ElementType element)
        ? Optional.of(new ColumnType(element, List.copyOf(sizes)))
        : Optional.empty();
  }

  DataType dataType() {
    DataType type =
        switch (element) {
          case BOOL -> DataTypes.BooleanType;
          case I8, U8 -> DataTypes.ByteType;
          case I16, U16 -> DataTypes.ShortType;
          case I32, U32 -> DataTypes.IntegerType;
          case I64, U64 -> DataTypes.LongType;
          case F16, F32 -> DataTypes.FloatType;
          case F64 -> DataTypes.DoubleType;
        };
    for (int axis = 0; axis < sizes.size(); axis++) {
      type = DataTypes.createArrayType(type, false);
    }
    return type;
  }

  /** The Java array for a batch without rows. */
  Object noRows() {
    Class<?> scalar =
        switch (element) {
          case BOOL -> boolean.class;
          case I8, U8 -> byte.class;
          case I16, U16 -> short.class;
          case I32, U32 -> int.class;
          case I64, U64 -> long.class;
          case F16, F32 -> float.class;
          case F64 -> double.class;
        };
    return Array.newInstance(scalar, new int[sizes.size() + 1]);
  }
}
