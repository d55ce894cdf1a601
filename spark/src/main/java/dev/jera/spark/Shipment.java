package dev.jera.spark;

import dev.jera.Backend;
import dev.jera.Engine;
import dev.jera.Options;
import dev.jera.Program;
import dev.jera.Sources;
import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedMap;
import org.apache.spark.TaskContext;
import org.apache.spark.resource.ResourceInformation;
import org.jspecify.annotations.Nullable;

/** A program on its way to the executors, each of which compiles it once. */
record Shipment(Sources sources, @Nullable Backend backend, @Nullable Long memoryLimit)
    implements Serializable {
  private static final int MOST_PROGRAMS = 32;

  /** In order of use. One that drops out may still be running, so the collector closes it. */
  private static final SequencedMap<Placed, Program> COMPILED =
      new LinkedHashMap<>(MOST_PROGRAMS, 0.75f, true);

  /** A shipment with what Spark has granted a task. */
  record Placed(Shipment shipment, Backend backend, int threads, String device) {
    private Program compile() {
      Options options = Options.defaults().backend(backend).threads(threads).device(device);
      Long limit = shipment.memoryLimit;
      return Engine.load(shipment.sources, limit == null ? options : options.memoryLimit(limit));
    }
  }

  /** The program for the task on this thread. */
  Program program() {
    TaskContext task = TaskContext.get();
    Placed placed = place(task.cpus(), task.resourcesJMap());
    synchronized (COMPILED) {
      Program program = COMPILED.computeIfAbsent(placed, Placed::compile);
      if (COMPILED.size() > MOST_PROGRAMS) {
        COMPILED.pollFirstEntry();
      }
      return program;
    }
  }

  Placed place(int cores, Map<String, ResourceInformation> resources) {
    ResourceInformation gpus = resources.get("gpu");
    String device = gpus == null || gpus.addresses().length == 0 ? "" : gpus.addresses()[0];
    Backend granted = device.isEmpty() ? Backend.MULTICORE : Backend.CUDA;
    return new Placed(this, Objects.requireNonNullElse(backend, granted), cores, device);
  }
}
