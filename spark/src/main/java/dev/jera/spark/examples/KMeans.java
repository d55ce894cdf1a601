package dev.jera.spark.examples;

import static org.apache.spark.sql.functions.array;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.randn;

import dev.jera.Engine;
import dev.jera.Program;
import dev.jera.spark.Futhark;
import java.util.Arrays;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Distributed k-means. Executors summarise the points, and the driver moves the centres. */
public final class KMeans {
  private static final String SOURCE = "kmeans.fut";

  private KMeans() {}

  /** Improves the centres until they stand still, or for at most so many steps. */
  public static double[][] fit(Dataset<Row> data, Column points, double[][] start, int steps) {
    Futhark cluster = Futhark.loadResource(KMeans.class, SOURCE);
    try (Program driver = Engine.loadResource(KMeans.class, SOURCE)) {
      double[][] centres = start;
      for (int step = 0; step < steps; step++) {
        Object total =
            cluster.entry("summarise", centres, points).aggregate(data, "join").orElseThrow();
        double[][] moved = driver.call("recentre", centres, total);
        if (Arrays.deepEquals(moved, centres)) {
          break;
        }
        centres = moved;
      }
      return centres;
    }
  }

  /** Finds three clouds of points, around (0, 0), (10, -10) and (20, -20). */
  public static void main(String[] arguments) {
    SparkSession spark = SparkSession.builder().appName("k-means").getOrCreate();
    Column offset = col("id").mod(3).multiply(10);
    Column point = array(randn(1).plus(offset), randn(2).minus(offset));
    Dataset<Row> data = spark.range(1_000_000).select(point.as("point")).cache();
    double[][] start = {{1, 1}, {5, -5}, {30, -30}};
    System.out.println(Arrays.deepToString(fit(data, col("point"), start, 10)));
    spark.stop();
  }
}
