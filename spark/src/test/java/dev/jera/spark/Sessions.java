package dev.jera.spark;

import org.apache.spark.sql.SparkSession;

/** Small Spark sessions that listen on loopback only, and have no web UI. */
final class Sessions {
  static final String HOST = "127.0.0.1";
  static final int BATCH_ROWS = 100;

  private Sessions() {}

  static SparkSession.Builder on(String master) {
    return SparkSession.builder()
        .master(master)
        .config("spark.ui.enabled", false)
        .config("spark.driver.host", HOST)
        .config("spark.driver.bindAddress", HOST)
        .config("spark.network.timeout", "600s")
        .config("spark.sql.shuffle.partitions", 2)
        .config("spark.sql.inMemoryColumnarStorage.batchSize", BATCH_ROWS);
  }
}
