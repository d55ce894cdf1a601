package dev.jera.spark.plan;

import static scala.jdk.javaapi.CollectionConverters.asScala;

import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/** The operator in a logical plan. Spark expects a case class, hence the product's methods. */
public final class LogicalBatches extends LogicalPlan {
  final BatchWork work;
  final Seq<Attribute> inputs;
  final Seq<Attribute> results;
  final LogicalPlan child;

  public LogicalBatches(
      BatchWork work, Seq<Attribute> inputs, Seq<Attribute> results, LogicalPlan child) {
    this.work = work;
    this.inputs = inputs;
    this.results = results;
    this.child = child;
  }

  static Seq<Attribute> output(BatchWork work, Seq<Attribute> given, Seq<Attribute> results) {
    return work instanceof BatchWork.Fold ? results : results.toList().prependedAll(given);
  }

  @Override
  public Seq<Attribute> output() {
    return output(work, child.output(), results);
  }

  @Override
  public AttributeSet producedAttributes() {
    return AttributeSet.apply(results.toList().map(result -> result));
  }

  @Override
  public Seq<LogicalPlan> children() {
    return asScala(List.of(child)).toList();
  }

  @Override
  public LogicalPlan withNewChildrenInternal(IndexedSeq<LogicalPlan> children) {
    return new LogicalBatches(work, inputs, results, children.head());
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
    return other instanceof LogicalBatches;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof LogicalBatches node && parts().equals(node.parts());
  }

  @Override
  public int hashCode() {
    return parts().hashCode();
  }
}
