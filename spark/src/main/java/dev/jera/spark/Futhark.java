package dev.jera.spark;

import dev.jera.Backend;
import dev.jera.Engine;
import dev.jera.Options;
import dev.jera.Program;
import dev.jera.Signature;
import dev.jera.Sources;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.spark.sql.Column;

/**
 * A Futhark program, on Spark's driver. Loading reads and checks the source and its imports, which
 * then travel with each job. Immutable.
 *
 * {@snippet :
 * Futhark program = Futhark.load("entry scale (k: f64) (xs: []f64) = map (* k) xs");
 * Dataset<Row> scaled = program.entry("scale", 2.0, col("x")).map(data, "twice");
 * }
 */
public final class Futhark {
  /** The driver only checks calls, so it needs no GPU, and does not wait for their results. */
  private static final Options CHECKING =
      Options.defaults().backend(Backend.INTERPRETER).timeout(Duration.ofMillis(100));

  private final Shipment shipment;
  private final Program checker;

  private Futhark(Shipment shipment, Program checker) {
    this.shipment = shipment;
    this.checker = checker;
  }

  public static Futhark load(String source) {
    return load(Sources.of(source));
  }

  public static Futhark load(Path file) {
    return load(Sources.of(file));
  }

  public static Futhark loadResource(Class<?> owner, String name) {
    return load(Sources.ofResource(owner, name));
  }

  private static Futhark load(Sources sources) {
    return new Futhark(new Shipment(sources, null, null), Engine.load(sources, CHECKING));
  }

  /** By default a task runs on CUDA if Spark assigns it a GPU, and otherwise on its cores. */
  public Futhark backend(Backend backend) {
    return new Futhark(new Shipment(shipment.sources(), backend, shipment.memoryLimit()), checker);
  }

  /** The most bytes that this program's arrays may take off the heap of one executor. */
  public Futhark memoryLimit(long bytes) {
    if (bytes <= 0) {
      throw new IllegalArgumentException("the memory limit must be positive");
    }
    return new Futhark(new Shipment(shipment.sources(), shipment.backend(), bytes), checker);
  }

  /**
   * An entry point with its arguments. A {@link Column} stands for the array of its values in one
   * batch. Any other argument is a value as for {@link Program#call}, which is copied now and
   * broadcast.
   */
  public Invocation entry(String name, Object... arguments) {
    return new Invocation(this, signature(name), List.of(arguments));
  }

  Signature signature(String name) {
    List<Signature> entries = checker.entryPoints();
    return entries.stream()
        .filter(entry -> entry.name().equals(name))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "there is no entry point %s; the program has %s"
                        .formatted(name, entries.stream().map(Signature::name).toList())));
  }

  Shipment shipment() {
    return shipment;
  }

  Program checker() {
    return checker;
  }
}
