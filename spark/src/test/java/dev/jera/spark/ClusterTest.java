package dev.jera.spark;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.udf;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jera.CheckException;
import dev.jera.Engine;
import dev.jera.Location;
import dev.jera.Program;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.apache.spark.SparkException;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Both operations on two executor processes, beside the same program on one machine. */
class ClusterTest {
  private static final int ROWS = 6000;
  private static final int KILLED = 137;
  private static final long[] WEIGHTS = {3, 5, 7};

  @TempDir Path directory;

  @Test
  @Timeout(value = 10, unit = TimeUnit.MINUTES)
  void matchesOneMachineEvenWhenAnExecutorDies() throws Exception {
    Path library = directory.resolve("library.fut");
    Files.writeString(library, "def weigh (ws: []i64) (x: i64) =\n  x * ws[x % 3]\n");
    Path main = directory.resolve("main.fut");
    Files.writeString(
        main,
        """
        import "library"
        entry weighed (ws: []i64) (xs: []i64) = map (weigh ws) xs
        entry total (xs: []i64) = (i64.sum xs, length xs)
        entry join (a: (i64, i64)) (b: (i64, i64)) = (a.0 + b.0, a.1 + b.1)
        """);
    long[] weighed;
    Optional<Object> total;
    try (Program local = Engine.load(main)) {
      weighed = local.call("weighed", WEIGHTS, LongStream.range(0, ROWS).toArray());
      total = Optional.of(local.call("total", weighed));
    }
    Futhark program = Futhark.load(main);
    Files.delete(main);
    Files.delete(library);

    var executors = new ArrayList<Process>();
    try (SparkSession spark =
        Sessions.on(LoopbackCluster.MASTER)
            .config("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
            .config("spark.shuffle.io.maxRetries", 0)
            .getOrCreate()) {
      executors.add(LoopbackCluster.startExecutor(spark.sparkContext(), 1, directory));
      executors.add(LoopbackCluster.startExecutor(spark.sparkContext(), 2, directory));
      while (spark.sparkContext().getExecutorIds().size() < 2) {
        assertTrue(executors.stream().allMatch(Process::isAlive), "an executor did not start");
        Thread.sleep(100);
      }
      Dataset<Row> data = spark.range(0, ROWS, 1, 6).toDF();
      Invocation summarise = program.entry("total", col("y"));

      Dataset<Row> mapped = program.entry("weighed", WEIGHTS, col("id")).map(data, "y");
      assertArrayEquals(weighed, values(mapped));
      assertEquals(total, summarise.aggregate(mapped, "join"));

      Dataset<Row> doomed = program.entry("weighed", WEIGHTS, fatalOnce()).map(data, "y");
      assertEquals(total, summarise.aggregate(doomed, "join"));
      Process dead =
          executors.getFirst().onExit().applyToEither(executors.getLast().onExit(), it -> it).get();
      assertEquals(KILLED, dead.exitValue());
      assertArrayEquals(weighed, values(doomed));

      Dataset<Row> failing = program.entry("weighed", new long[1], col("id")).map(data, "y");
      Throwable cause = assertThrows(SparkException.class, () -> values(failing)).getCause();
      Location location = assertInstanceOf(CheckException.class, cause).location();
      assertEquals(library + ":2", location.file() + ":" + location.line());
    } finally {
      for (Process executor : executors) {
        executor.destroyForcibly().waitFor();
      }
    }
  }

  /** The ids. The first executor to reach one, midway through the last partition, dies at once. */
  private Column fatalOnce() {
    File marker = directory.resolve("killed").toFile();
    UDF1<Long, Long> identity =
        id -> {
          if (id == ROWS - 450 && marker.createNewFile()) {
            Runtime.getRuntime().halt(KILLED);
          }
          return id;
        };
    return udf(identity, DataTypes.LongType).apply(col("id"));
  }

  private static long[] values(Dataset<Row> data) {
    return data.select("y").collectAsList().stream().mapToLong(row -> row.getLong(0)).toArray();
  }
}
