package dev.jera.spark;

import static org.apache.spark.sql.functions.array;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.apache.spark.sql.functions.lit;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jera.Backend;
import dev.jera.CheckException;
import dev.jera.ExhaustedException;
import dev.jera.Program;
import dev.jera.spark.examples.KMeans;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import org.apache.spark.SparkException;
import org.apache.spark.resource.ResourceInformation;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** The module's behaviour, in one session inside this JVM. */
@Timeout(value = 5, unit = TimeUnit.MINUTES)
class LocalTest {
  private static final Futhark PROGRAM =
      Futhark.load(
          """
          type pair = [2]i64
          entry scale (k: i64) (xs: []i64) = map (* k) xs
          entry same (a: []bool) (b: []i8) (c: []u16) (d: []i32) (e: []f16) (f: []f32) (g: []f64)
                     (h: [][][]i64) = (a, b, c, d, e, f, g, h)
          entry ends (ps: []pair) = {low = map i64.minimum ps, high = map i64.maximum ps}
          entry sums (rows: [][]i64) = map i64.sum rows
          entry dots [d] (ws: [d]i64) (rows: [][d]i64) = map (\\r -> i64.sum (map2 (*) ws r)) rows
          entry evens (xs: []i64) = filter (\\x -> x % 2 == 0) xs
          entry sizes (xs: []i64) = [length xs]
          entry append (a: []i64) (b: []i64) = a ++ b
          entry total (xs: []i64) = i64.sum xs
          entry sign (xs: []i64): #plus | #minus = if i64.sum xs < 0 then #minus else #plus
          entry chase (size: i64) (stop: i64) (xs: []i64) =
            let next = scan (+) 0 (replicate size 1)
            in map (\\x -> loop i = x while i != stop do next[i] % size) xs
          """);

  private static SparkSession spark;

  @BeforeAll
  static void start() {
    spark = Sessions.on("local[2]").getOrCreate();
  }

  @AfterAll
  static void stop() {
    spark.stop();
  }

  @Test
  void addsAColumnAndKeepsTheOthers() {
    Dataset<Row> data = rows(250).selectExpr("id", "string(id) s", "struct(id) t", "map(1, id) m");
    Dataset<Row> mapped = PROGRAM.entry("scale", 3, col("id")).map(data);
    assertSameRows(data.withColumn("scale", expr("3 * id")), mapped);
  }

  @Test
  void carriesEveryTypeBothWays() {
    Dataset<Row> data =
        rows(120)
            .selectExpr(
                "id % 2 = 0 a",
                "tinyint(id) b",
                "smallint(-id) c",
                "int(id) d",
                "float(id / 2) e",
                "float(id / 3) f",
                "id / 7 g",
                "array(array(id, 1, 2), array(3, 4, -id)) h");
    Object[] columns = Arrays.stream(data.columns()).map(data::col).toArray();
    assertSameRows(data, PROGRAM.entry("same", columns).map(data, data.columns()));
  }

  @Test
  void namesColumnsAfterFieldsAndTakesExpressions() {
    assertSameRows(
        rows(9).selectExpr("id", "greatest(id, 4) high", "least(id, 4) low"),
        PROGRAM.entry("ends", array(col("id"), lit(4L))).map(rows(9)));
  }

  @Test
  void readsParquetBatchesAsTheyAre(@TempDir Path directory) {
    String file = directory.resolve("rows").toString();
    rows(9000)
        .selectExpr("id % 5 x", "array(id, 1) xs", "nullif(id, 8000) holed")
        .write()
        .save(file);
    Dataset<Row> data = spark.read().load(file);
    Dataset<Row> scaled = PROGRAM.entry("scale", 2, col("x")).map(data, "y");
    Dataset<Row> mapped = PROGRAM.entry("sums", col("xs")).map(data, "y");
    assertSameRows(data.withColumn("y", expr("2 * x")), scaled);
    assertSameRows(data.withColumn("y", expr("xs[0] + 1")), mapped);
    String plan = scaled.select("y").queryExecution().executedPlan().toString();
    assertFalse(plan.contains("RowToColumnar") || plan.contains("holed"), plan);
    assertFails("column holed has a null", PROGRAM.entry("scale", 2, col("holed")).map(data));
  }

  @Test
  void composesWithShufflesCachesAndSelfJoins() {
    Dataset<Row> mapped = PROGRAM.entry("scale", 2, col("id")).map(rows(10).repartition(3), "y");
    Dataset<Row> joined = mapped.as("a").join(mapped.as("b"), expr("a.y = b.id"));
    assertSameRows(
        rows(5).selectExpr("id", "4 * id y"), joined.select("a.id", "b.y").orderBy("id"));
    assertEquals(10, mapped.cache().count());
    String plan = mapped.where("y > 2").queryExecution().optimizedPlan().toString();
    assertTrue(plan.contains("InMemoryRelation"), plan);
    mapped.unpersist();
  }

  @Test
  void aggregatesBatchByBatch() {
    Invocation sizes = PROGRAM.entry("sizes", col("id"));
    long[] batches = sizes.<long[]>aggregate(rows(500), "append").orElseThrow();
    Arrays.sort(batches);
    assertArrayEquals(new long[] {50, 50, 100, 100, 100, 100}, batches);
    assertEquals(Optional.empty(), sizes.aggregate(rows(500).where("id < 0"), "append"));
  }

  @Test
  void findsTheMeans() {
    Column point = expr("array(double(id % 2 * 100 + id % 4), -1d)");
    double[][] centres = KMeans.fit(rows(400), point, new double[][] {{0, 0}, {3, 0}}, 10);
    assertArrayEquals(new double[][] {{1, -1}, {102, -1}}, centres);
  }

  @Test
  void checksTypesBeforeAnyJob() {
    Dataset<Row> data = rows(4).selectExpr("id", "int(id) small").where("raise_error('ran') = 1");
    Column id = col("id");
    assertRefused(
        "column small has type int, but parameter (xs: []i64) of scale needs bigint",
        () -> PROGRAM.entry("scale", 2, col("small")).map(data));
    assertRefused("needs array<bigint>", () -> PROGRAM.entry("sums", id).map(data));
    assertRefused("not a single column", () -> PROGRAM.entry("evens", col("*")).map(data));
    assertRefused("there is no entry point scal;", () -> PROGRAM.entry("scal", 2, id));
    assertRefused("expected 2 arguments, not 1", () -> PROGRAM.entry("scale", id));
    assertRefused("parameter k of scale has type i64", () -> PROGRAM.entry("scale", 2.5, id));
    assertRefused("(k: i64) cannot take a column", () -> PROGRAM.entry("scale", id, id));
    assertRefused("no argument of total is a Column", () -> PROGRAM.entry("total", new long[1]));
    assertRefused("must be serializable", () -> PROGRAM.entry("scale", new Object(), id));
    assertRefused("total returns i64, but columns", () -> PROGRAM.entry("total", id).map(data));
    assertRefused("names, not 2", () -> PROGRAM.entry("evens", id).map(data, "a", "b"));
    assertRefused("a join must take", () -> PROGRAM.entry("total", id).aggregate(data, "append"));
    assertRefused("cannot hold sums", () -> PROGRAM.entry("sign", id).aggregate(data, "append"));
  }

  @Test
  void namesTheColumnWithANullOrARaggedRow() {
    assertFails("column bad has a null,", sums("if(id = 150, null, array(id))"));
    assertFails("column bad has a null inside an array", sums("array(nullif(id, 150))"));
    assertFails("column bad is ragged", sums("if(id < 100, array(id), array(id, id))"));
    Dataset<Row> triples = rows(2).selectExpr("array(id, id, id) bad");
    assertFails("length 3 where 2 is expected", PROGRAM.entry("ends", col("bad")).map(triples));
    assertFails(
        "dots(bad) do not fit", PROGRAM.entry("dots", new long[2], col("bad")).map(triples));
  }

  @Test
  void refusesResultsOfAnotherLength() {
    assertFails("2 rows for a batch of 4", PROGRAM.entry("evens", col("id")).map(rows(8)));
  }

  /**
   * The limit has room for one call's table, so each call shows that the last one freed its own.
   */
  @Test
  void freesMemoryWhenATaskEndsFailsOrIsKilled() throws InterruptedException {
    assertInstanceOf(ExhaustedException.class, failure(chase(2_000_000, 5, 0)));
    List<Row> answer = chase(1_000_000, 5, 0).collectAsList();
    assertEquals(5, answer.getFirst().getLong(1));

    var check = assertInstanceOf(CheckException.class, failure(chase(1_000_000, 5, -1)));
    assertEquals(15, check.location().line());
    assertEquals(answer, chase(1_000_000, 5, 0).collectAsList());

    Dataset<Row> endless = chase(1_000_000, -1, 0);
    var job = CompletableFuture.runAsync(endless::collectAsList);
    awaitTaskInCall(true);
    spark.sparkContext().cancelAllJobs();
    assertThrows(ExecutionException.class, job::get);
    awaitTaskInCall(false);
    assertEquals(answer, chase(1_000_000, 5, 0).collectAsList());
  }

  @Test
  void compilesOnceForAllTasks() {
    List<Integer> programs =
        rows(2).javaRDD().map(_ -> System.identityHashCode(PROGRAM.shipment().program())).collect();
    assertEquals(programs.getFirst(), programs.getLast());
  }

  @Test
  void takesWhatSparkGrantsTheTask() {
    Shipment plain = PROGRAM.shipment();
    Shipment chosen = PROGRAM.backend(Backend.OPENCL).shipment();
    var gpu = Map.of("gpu", new ResourceInformation("gpu", new String[] {"3"}));
    assertEquals(new Shipment.Placed(plain, Backend.MULTICORE, 4, ""), plain.place(4, Map.of()));
    assertEquals(new Shipment.Placed(plain, Backend.CUDA, 1, "3"), plain.place(1, gpu));
    assertEquals(new Shipment.Placed(chosen, Backend.OPENCL, 1, "3"), chosen.place(1, gpu));
  }

  private static Dataset<Row> rows(int count) {
    return spark.range(0, count, 1, 2).toDF();
  }

  private static Dataset<Row> sums(String column) {
    return PROGRAM.entry("sums", col("bad")).map(rows(400).select(expr(column).as("bad")));
  }

  private static Dataset<Row> chase(long size, long stop, long start) {
    Dataset<Row> one = spark.range(start, start + 1, 1, 1).toDF();
    return PROGRAM.memoryLimit(14_000_000).entry("chase", size, stop, col("id")).map(one);
  }

  private static void awaitTaskInCall(boolean wanted) throws InterruptedException {
    while (wanted
        != Thread.getAllStackTraces().entrySet().stream()
            .filter(thread -> thread.getKey().getName().startsWith("Executor task"))
            .flatMap(thread -> Arrays.stream(thread.getValue()))
            .anyMatch(
                frame ->
                    frame.getClassName().equals(Program.class.getName())
                        && frame.getMethodName().equals("call"))) {
      Thread.sleep(100);
    }
  }

  private static void assertSameRows(Dataset<Row> expected, Dataset<Row> actual) {
    assertEquals(expected.schema().simpleString(), actual.schema().simpleString());
    assertEquals(expected.collectAsList(), actual.collectAsList());
  }

  private static Throwable failure(Dataset<Row> data) {
    return assertThrows(SparkException.class, data::collectAsList).getCause();
  }

  private static void assertFails(String reason, Dataset<Row> data) {
    String message = failure(data).getMessage();
    assertTrue(message.contains(reason), message);
  }

  private static void assertRefused(String reason, Executable work) {
    String message = assertThrows(RuntimeException.class, work).getMessage();
    assertTrue(message.contains(reason), message);
  }
}
