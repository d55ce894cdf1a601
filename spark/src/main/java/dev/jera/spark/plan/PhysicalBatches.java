package dev.jera.spark.plan;

import static scala.jdk.javaapi.CollectionConverters.asJava;
import static scala.jdk.javaapi.CollectionConverters.asScala;

import java.util.List;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.execution.RowToColumnarExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/** The operator in a physical plan. It is only columnar, so Spark plans conversions of rows. */
@SuppressWarnings(
    "serial") // Scala's sequences are serializable, but their interface does not say so.
public final class PhysicalBatches extends SparkPlan {
  private static final long serialVersionUID = 1;

  private final BatchWork work;
  private final Seq<Attribute> inputs;
  private final Seq<Attribute> results;
  private final SparkPlan child;

  public PhysicalBatches(
      BatchWork work, Seq<Attribute> inputs, Seq<Attribute> results, SparkPlan child) {
    this.work = work;
    this.inputs = inputs;
    this.results = results;
    this.child = child;
  }

  @Override
  public boolean supportsColumnar() {
    return true;
  }

  @Override
  public RDD<ColumnarBatch> doExecuteColumnar() {
    List<ExprId> given = asJava(child.output()).stream().map(Attribute::exprId).toList();
    List<Integer> positions =
        asJava(inputs).stream().map(input -> given.indexOf(input.exprId())).toList();
    return batches().mapPartitions(new BatchTask(work, positions)).rdd();
  }

  private JavaRDD<ColumnarBatch> batches() {
    return child instanceof RowToColumnarExec rows
        ? rows.child()
            .execute()
            .toJavaRDD()
            .mapPartitions(new RowBatcher(child.schema(), conf().columnBatchSize()))
        : child.executeColumnar().toJavaRDD();
  }

  @Override
  public RDD<InternalRow> doExecute() {
    throw new IllegalStateException("Spark asked a columnar operator for rows");
  }

  @Override
  public Seq<Attribute> output() {
    return LogicalBatches.output(work, child.output(), results);
  }

  @Override
  public AttributeSet producedAttributes() {
    return AttributeSet.apply(results.toList().map(result -> result));
  }

  @Override
  public Seq<SparkPlan> children() {
    return asScala(List.of(child)).toList();
  }

  @Override
  public SparkPlan withNewChildrenInternal(IndexedSeq<SparkPlan> children) {
    return new PhysicalBatches(work, inputs, results, children.head());
  }

  private List<Object> parts() {
    return List.of(work, inputs, results, child);
  }

  @Override
  public int productArity() {
    return parts().size();
  }

  @Override
  public Object productElement(int index) {
    return parts().get(index);
  }

  @Override
  public boolean canEqual(Object other) {
    return other instanceof PhysicalBatches;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof PhysicalBatches node && parts().equals(node.parts());
  }

  @Override
  public int hashCode() {
    return parts().hashCode();
  }
}
