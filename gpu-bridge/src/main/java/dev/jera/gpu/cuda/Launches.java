package dev.jera.gpu.cuda;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.jera.gpu.device.NativeLibrary;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.SequencedMap;

/**
 * Sends launches to a stream, as graphs where they repeat.
 *
 * <p>A launch costs the host several times what a small kernel costs the GPU. So in a long run of
 * launches, all but the first few are held back and sent in batches, and a batch that has been seen
 * before is sent as one graph. A graph is found by every function, size and argument in it, so it
 * never does anything but what the launches themselves would.
 */
final class Launches {
  private static final int SENT_AT_ONCE = 4;
  private static final int SHORTEST_GRAPH = 6;
  private static final int LONGEST_GRAPH = 128;
  private static final int REMEMBERED = 256;

  /** A batch becomes a graph when it is seen this many times. */
  private static final int SIGHTINGS = 2;

  private static final int CAPTURE_MODE_RELAXED = 2;

  /** The most parameters that fit the 4 KiB that a kernel may have. */
  private static final int MOST_ARGUMENTS = 512;

  private final Cuda cuda;
  private final long stream;
  private final Runnable enter;
  private final MemorySegment values = Arena.ofAuto().allocate(JAVA_LONG, MOST_ARGUMENTS);
  private final MemorySegment pointers = Arena.ofAuto().allocate(JAVA_LONG, MOST_ARGUMENTS);
  private final List<Launch> held = new ArrayList<>();

  /** The least recently used comes first. */
  private final SequencedMap<List<Launch>, Batch> batches = new LinkedHashMap<>(16, 0.75f, true);

  /** How many launches there have been since the stream was last used for anything else. */
  private long run;

  private record Launch(
      long function, long blocks, int threads, long sharedBytes, LongBuffer arguments) {}

  private static final class Batch {
    int sightings;
    long graph;
  }

  Launches(Cuda cuda, long stream, Runnable enter) {
    this.cuda = cuda;
    this.stream = stream;
    this.enter = enter;
    for (int i = 0; i < MOST_ARGUMENTS; i++) {
      pointers.setAtIndex(JAVA_LONG, i, values.address() + (long) i * Long.BYTES);
    }
  }

  void add(long function, long blocks, int threads, long sharedBytes, long[] arguments) {
    held.add(new Launch(function, blocks, threads, sharedBytes, LongBuffer.wrap(arguments)));
    run++;
    // Batches grow, so that the GPU has the last to work on while the next is gathered.
    if (run <= SENT_AT_ONCE || held.size() >= Math.min(LONGEST_GRAPH, 4 * (run - held.size()))) {
      send();
    }
  }

  /** Sends whatever is held back, because something else is to follow it. */
  void flush() {
    run = 0;
    if (!held.isEmpty()) {
      send();
    }
  }

  /** Drops the graphs that use a function, which is about to be unloaded. */
  void forget(long function) {
    for (List<Launch> launches : List.copyOf(batches.keySet())) {
      if (launches.stream().anyMatch(launch -> launch.function() == function)) {
        destroy(Objects.requireNonNull(batches.remove(launches)));
      }
    }
  }

  private void send() {
    List<Launch> launches = List.copyOf(held);
    held.clear();
    enter.run();
    long graph = launches.size() < SHORTEST_GRAPH ? 0 : graph(launches);
    if (graph == 0) {
      launches.forEach(this::launch);
    } else {
      cuda.call("cuGraphLaunch", graph, stream);
    }
  }

  private long graph(List<Launch> launches) {
    Batch batch = batches.computeIfAbsent(launches, _ -> new Batch());
    if (batches.size() > REMEMBERED) {
      destroy(batches.pollFirstEntry().getValue());
    }
    if (batch.graph == 0 && ++batch.sightings == SIGHTINGS) {
      batch.graph = capture(launches);
    }
    return batch.graph;
  }

  private long capture(List<Launch> launches) {
    cuda.call("cuStreamBeginCapture_v2", stream, CAPTURE_MODE_RELAXED);
    long captured;
    try {
      launches.forEach(this::launch);
    } finally {
      captured = NativeLibrary.output(graph -> cuda.call("cuStreamEndCapture", stream, graph));
    }
    try {
      return cuda.get("cuGraphInstantiateWithFlags", captured, 0);
    } finally {
      cuda.call("cuGraphDestroy", captured);
    }
  }

  private void destroy(Batch batch) {
    if (batch.graph != 0) {
      cuda.call("cuGraphExecDestroy", batch.graph);
    }
  }

  private void launch(Launch launch) {
    long[] arguments = launch.arguments().array();
    MemorySegment.copy(arguments, 0, values, JAVA_LONG, 0, arguments.length);
    cuda.call(
        "cuLaunchKernel",
        launch.function(),
        launch.blocks(),
        1,
        1,
        launch.threads(),
        1,
        1,
        launch.sharedBytes(),
        stream,
        pointers.address(),
        0);
  }
}
