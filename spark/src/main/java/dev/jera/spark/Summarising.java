package dev.jera.spark;

import dev.jera.Program;
import dev.jera.Signature;
import dev.jera.Structure;
import dev.jera.spark.plan.BatchWork;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.vectorized.OnHeapColumnVector;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.vectorized.ColumnVector;

/** Summarises each batch and joins the summaries: within a partition, and then as a tree. */
record Summarising(Caller caller, String join) implements BatchWork.Fold {
  static final StructField PACKED =
      DataTypes.createStructField("summary", DataTypes.BinaryType, false);

  private static final int TREE_DEPTH = 2;

  /** Checks that summaries can travel, and that the join takes two of them and gives a third. */
  static void check(Signature summarise, Signature join) {
    Structure summary = withoutSizes(summarise.resultStructure());
    if (!travels(summary)) {
      throw new IllegalArgumentException(
          "%s returns %s, but a summary cannot hold sums or abstract types"
              .formatted(summarise.name(), summarise.result()));
    }
    List<Structure> parameters =
        join.parameters().stream().map(one -> withoutSizes(one.structure())).toList();
    if (!parameters.equals(List.of(summary, summary))
        || !withoutSizes(join.resultStructure()).equals(summary)) {
      throw new IllegalArgumentException(
          "a join must take two values of type %s and return a third, unlike %s"
              .formatted(summarise.result(), join));
    }
  }

  private static Structure withoutSizes(Structure type) {
    return switch (type) {
      case Structure.Scalar _, Structure.Other _ -> type;
      case Structure.Array array -> new Structure.Array("", withoutSizes(array.row()));
      case Structure.Product product ->
          new Structure.Product(
              product.fields().stream()
                  .map(field -> new Structure.Field(field.name(), withoutSizes(field.structure())))
                  .toList(),
              product.isTuple());
    };
  }

  private static boolean travels(Structure type) {
    return switch (type) {
      case Structure.Scalar _ -> true;
      case Structure.Other _ -> false;
      case Structure.Array array -> travels(array.row());
      case Structure.Product product ->
          product.fields().stream().allMatch(field -> travels(field.structure()));
    };
  }

  @Override
  public List<ColumnVector> fold(Iterator<Batch> batches) {
    Function<Batch, Object> summarise = caller.open();
    Program program = caller.shipment().program();
    Object summary = summarise.apply(batches.next());
    while (batches.hasNext()) {
      summary = program.call(Object.class, join, summary, summarise.apply(batches.next()));
    }
    var column = new OnHeapColumnVector(1, PACKED.dataType());
    column.putByteArray(0, Packing.pack(summary));
    return List.of(column);
  }

  /** Joins the partitions' summaries. The last join too is on an executor, where the GPU is. */
  Optional<Object> joinAll(Dataset<Row> summaries) {
    byte[] total =
        summaries
            .javaRDD()
            .map(row -> (byte[]) row.get(0))
            .treeAggregate(new byte[0], this::joinPacked, this::joinPacked, TREE_DEPTH, true);
    return total.length == 0 ? Optional.empty() : Optional.of(Packing.unpack(total));
  }

  /** No bytes stand for no summary. */
  private byte[] joinPacked(byte[] left, byte[] right) {
    if (left.length == 0 || right.length == 0) {
      return left.length == 0 ? right : left;
    }
    Program program = caller.shipment().program();
    return Packing.pack(
        program.call(Object.class, join, Packing.unpack(left), Packing.unpack(right)));
  }

  @Override
  public String toString() {
    return "Futhark aggregate " + caller;
  }
}
