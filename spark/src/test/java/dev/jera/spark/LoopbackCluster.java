package dev.jera.spark;

import java.io.IOException;
import java.nio.file.Path;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.ExternalClusterManager;
import org.apache.spark.scheduler.SchedulerBackend;
import org.apache.spark.scheduler.TaskScheduler;
import org.apache.spark.scheduler.TaskSchedulerImpl;
import org.apache.spark.scheduler.cluster.CoarseGrainedSchedulerBackend;

/**
 * Spark's own scheduler, for executor processes that a test starts. Unlike {@code local-cluster} it
 * needs no Spark installation, and no master or worker, each of which serves a web UI.
 */
public final class LoopbackCluster implements ExternalClusterManager {
  static final String MASTER = "loopback";

  @Override
  public boolean canCreate(String master) {
    return master.equals(MASTER);
  }

  @Override
  public TaskScheduler createTaskScheduler(SparkContext context, String master) {
    return new TaskSchedulerImpl(context);
  }

  @Override
  public SchedulerBackend createSchedulerBackend(
      SparkContext context, String master, TaskScheduler scheduler) {
    return new CoarseGrainedSchedulerBackend((TaskSchedulerImpl) scheduler, context.env().rpcEnv());
  }

  @Override
  public void initialize(TaskScheduler scheduler, SchedulerBackend backend) {
    ((TaskSchedulerImpl) scheduler).initialize(backend);
  }

  /** Starts an executor with one core. It ends by itself if the driver goes away. */
  static Process startExecutor(SparkContext context, int id, Path directory) throws IOException {
    String driver = Sessions.HOST + ":" + context.getConf().get("spark.driver.port");
    var builder =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "@" + Path.of(System.getProperty("jera.root"), "spark", "jvm.options"),
            "-Xmx1g",
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "-Djava.io.tmpdir=" + directory,
            "org.apache.spark.executor.CoarseGrainedExecutorBackend",
            "--driver-url",
            "spark://CoarseGrainedScheduler@" + driver,
            "--executor-id",
            Integer.toString(id),
            "--bind-address",
            Sessions.HOST,
            "--hostname",
            Sessions.HOST,
            "--cores",
            "1",
            "--app-id",
            context.applicationId());
    builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
    return builder
        .directory(directory.toFile())
        .redirectOutput(ProcessBuilder.Redirect.DISCARD)
        .redirectError(ProcessBuilder.Redirect.INHERIT)
        .start();
  }
}
