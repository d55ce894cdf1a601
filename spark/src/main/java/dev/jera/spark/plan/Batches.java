package dev.jera.spark.plan;

import static org.apache.spark.sql.functions.col;
import static scala.jdk.javaapi.CollectionConverters.asJava;
import static scala.jdk.javaapi.CollectionConverters.asScala;

import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.ExperimentalMethods;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import scala.collection.immutable.Seq;

/** Puts the operator on top of a Dataset, and teaches the Dataset's session to plan it. */
public final class Batches {
  private static final SparkStrategy STRATEGY =
      new SparkStrategy() {
        @Override
        public Seq<SparkPlan> apply(LogicalPlan plan) {
          List<SparkPlan> plans =
              plan instanceof LogicalBatches node
                  ? List.of(
                      new PhysicalBatches(
                          node.work, node.inputs, node.results, planLater(node.child)))
                  : List.of();
          return asScala(plans).toList();
        }
      };

  private Batches() {}

  /** Adds columns, or replaces those of the same names, as {@link Dataset#withColumn} does. */
  public static Dataset<Row> extend(
      Dataset<Row> data, List<Column> columns, List<StructField> results, BatchWork.Extend work) {
    var scratch = new ArrayList<String>();
    var inputs = new ArrayList<Attribute>();
    Dataset<Row> source = data;
    for (Column column : columns) {
      // A stored column is read as it is: a projection would turn its batches into rows.
      Attribute input = output(data.select(column)).getFirst();
      if (!data.queryExecution().analyzed().outputSet().contains(input)) {
        scratch.add(freshName());
        source = source.withColumn(scratch.getLast(), column);
        input = output(source).getLast();
      }
      inputs.add(input);
    }
    // Results are renamed afterwards, since a self-join can tell only aliases apart.
    List<StructField> hidden =
        results.stream()
            .map(result -> DataTypes.createStructField(freshName(), result.dataType(), false))
            .toList();
    Dataset<Row> extended = apply(source, inputs, hidden, work);
    for (int i = 0; i < results.size(); i++) {
      scratch.add(hidden.get(i).name());
      extended = extended.withColumn(results.get(i).name(), col(scratch.getLast()));
    }
    return extended.drop(scratch.toArray(String[]::new));
  }

  /** One row for each partition that has any. */
  public static Dataset<Row> fold(
      Dataset<Row> data, List<Column> columns, List<StructField> results, BatchWork.Fold work) {
    Dataset<Row> source = data.select(columns.toArray(Column[]::new));
    return apply(source, output(source), results, work);
  }

  private static Dataset<Row> apply(
      Dataset<Row> source, List<Attribute> inputs, List<StructField> results, BatchWork work) {
    var session = (SparkSession) source.sparkSession();
    install(session.experimental());
    List<Attribute> produced = results.stream().<Attribute>map(DataTypeUtils::toAttribute).toList();
    return org.apache.spark.sql.classic.Dataset.ofRows(
        session,
        new LogicalBatches(
            work,
            asScala(inputs).toList(),
            asScala(produced).toList(),
            source.queryExecution().analyzed()));
  }

  private static synchronized void install(ExperimentalMethods methods) {
    var strategies = new ArrayList<>(asJava(methods.extraStrategies()));
    if (!strategies.contains(STRATEGY)) {
      strategies.add(STRATEGY);
      methods.extraStrategies_$eq(asScala(strategies).toList());
    }
  }

  private static List<Attribute> output(Dataset<Row> data) {
    return asJava(data.queryExecution().analyzed().output());
  }

  private static String freshName() {
    return "_jera_" + NamedExpression.newExprId().id();
  }
}
