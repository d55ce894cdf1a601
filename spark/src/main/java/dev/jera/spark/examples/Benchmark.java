package dev.jera.spark.examples;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.sum;
import static org.apache.spark.sql.functions.udf;

import dev.jera.spark.Futhark;
import dev.jera.spark.Invocation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.ToDoubleFunction;
import org.apache.spark.network.util.JavaUtils;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;

/** Times a heavy and a light function of each row, as a Java UDF and in Futhark. */
public final class Benchmark {
  private static final long ROWS = 10_000_000;
  private static final int STEPS = 64;

  private final SparkSession spark;
  private final AtomicLong taskNanos = new AtomicLong();

  private record Run(double sum, double seconds, double taskSeconds) {}

  private Benchmark(SparkSession spark) {
    this.spark = spark;
    spark
        .sparkContext()
        .addSparkListener(
            new SparkListener() {
              @Override
              public void onTaskEnd(SparkListenerTaskEnd task) {
                taskNanos.addAndGet(task.taskMetrics().executorCpuTime());
              }
            });
  }

  /** Takes the number of timed runs of the heavy function, which is 3 by default. */
  public static void main(String[] arguments)
      throws IOException, InterruptedException, TimeoutException {
    int heavyRuns = arguments.length == 0 ? 3 : Integer.parseInt(arguments[0]);
    if (heavyRuns < 1) {
      throw new IllegalArgumentException("the number of runs must be positive");
    }
    SparkSession spark = SparkSession.builder().appName("benchmark").getOrCreate();
    Path directory = Files.createTempDirectory("jera-benchmark");
    try {
      Dataset<Row> generated = spark.range(ROWS).toDF();
      String file = directory.resolve("rows").toString();
      generated.write().parquet(file);
      Dataset<Row> stored = spark.read().parquet(file);
      Futhark program = Futhark.loadResource(Benchmark.class, "benchmark.fut");
      Invocation light = program.entry("light", col("id"));
      Invocation heavy = program.entry("heavy", STEPS, col("id"));
      var benchmark = new Benchmark(spark);
      System.out.println("median seconds     Java UDF  Futhark  ratio | tasks' CPU seconds, ratio");
      benchmark.compare("light, Parquet", stored, id -> 2.0 * id + 1, light, 5, 9);
      benchmark.compare("light, range", generated, id -> 2.0 * id + 1, light, 5, 9);
      benchmark.compare("heavy, Parquet", stored, Benchmark::payoff, heavy, 0, heavyRuns);
    } finally {
      spark.stop();
      JavaUtils.deleteRecursively(directory.toFile());
    }
  }

  private void compare(
      String name,
      Dataset<Row> data,
      UDF1<Long, Double> function,
      Invocation futhark,
      int warmUps,
      int runs)
      throws TimeoutException {
    var javaRuns = new ArrayList<Run>();
    var futharkRuns = new ArrayList<Run>();
    for (int i = -warmUps; i < runs; i++) {
      Run java = run(data.withColumn("y", udf(function, DataTypes.DoubleType).apply(col("id"))));
      Run ours = run(futhark.map(data, "y"));
      if (!(Math.abs(ours.sum() / java.sum() - 1) < 1e-4)) {
        throw new IllegalStateException("the answers differ: " + java + " and " + ours);
      }
      if (i >= 0) {
        javaRuns.add(java);
        futharkRuns.add(ours);
      }
    }
    System.out.printf(
        "%-18s %s | %s%n",
        name,
        medians(javaRuns, futharkRuns, Run::seconds),
        medians(javaRuns, futharkRuns, Run::taskSeconds));
  }

  private Run run(Dataset<Row> results) throws TimeoutException {
    long start = System.nanoTime();
    double total = results.agg(sum("y")).first().getDouble(0);
    long nanos = System.nanoTime() - start;
    spark.sparkContext().listenerBus().waitUntilEmpty();
    return new Run(total, nanos / 1e9, taskNanos.getAndSet(0) / 1e9);
  }

  private static String medians(List<Run> java, List<Run> futhark, ToDoubleFunction<Run> measure) {
    double theirs = median(java, measure);
    double ours = median(futhark, measure);
    return "%8.3f %8.3f %6.2f".formatted(theirs, ours, theirs / ours);
  }

  private static double median(List<Run> runs, ToDoubleFunction<Run> measure) {
    return runs.stream().mapToDouble(measure).sorted().toArray()[runs.size() / 2];
  }

  private static double payoff(long path) {
    float dt = 1f / STEPS;
    float volatility = 0.2f * (float) Math.sqrt(dt);
    float price = 100;
    float total = 0;
    for (int step = 0; step < STEPS; step++) {
      price *= (float) Math.exp(0.01f * dt + volatility * normal((int) path * STEPS + step));
      total += price;
    }
    return Math.max(0, total * dt - 100);
  }

  private static float normal(int seed) {
    return (float)
        (Math.sqrt(-2 * Math.log(uniform(seed))) * Math.cos(2 * Math.PI * uniform(~seed)));
  }

  private static float uniform(int seed) {
    int x = (seed ^ (seed >>> 16)) * 0x7feb352d;
    x = (x ^ (x >>> 15)) * 0x846ca68b;
    return (((x ^ (x >>> 16)) >>> 8) + 0.5f) / 16777216;
  }
}
