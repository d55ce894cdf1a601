package dev.jera.pipeline;

import dev.jera.diagnostic.Span;
import jdk.jfr.Category;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import jdk.jfr.Timespan;

/** One launch of a kernel, for Flight Recorder. */
@Name("dev.jera.Kernel")
@Label("Futhark Kernel")
@Category("Jera")
@StackTrace(false)
final class KernelEvent extends Event {
  @Label("Kernel")
  String kernel = "";

  @Label("Location")
  String location = "";

  @Label("Time")
  @Timespan
  long time;

  static void record(String kernel, Span span, long nanoseconds) {
    var event = new KernelEvent();
    if (event.isEnabled()) {
      event.kernel = kernel;
      event.location = span.toString();
      event.time = nanoseconds;
      event.commit();
    }
  }
}
