package dev.jera.jit.multicore;

import dev.jera.diagnostic.Fault;
import dev.jera.diagnostic.Span;
import dev.jera.jit.emit.KernelSource;
import dev.jera.jit.execute.BoxCode;
import dev.jera.jit.execute.Strand;
import dev.jera.loops.Loops;
import dev.jera.runtime.Failure;
import dev.jera.runtime.Settings;
import dev.jera.util.Lists;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The kernels that were compiled most recently, in any program. HotSpot then warms a kernel only
 * once, however often it is inlined and however often its file is loaded again. Each lives in an
 * assembly of its own, so it keeps no program alive.
 */
final class KernelCache {
  private static final int CAPACITY = 256;

  private static final Map<List<?>, Entry> RECENT =
      Collections.synchronizedMap(
          new LinkedHashMap<>(CAPACITY, 0.75f, true) {
            @Override
            protected boolean removeEldestEntry(Map.Entry<List<?>, KernelCache.Entry> eldest) {
              return size() > CAPACITY;
            }
          });

  private record Entry(BoxCode code, List<Fault> faults) {}

  private KernelCache() {}

  static BoxCode compile(KernelSource kernel, Settings settings) {
    var print = new Fingerprint(kernel.launch(), kernel.parameters());
    if (!print.isSelfContained()) {
      return KernelVersions.compile(kernel.with(Loops.split(kernel.launch())), settings);
    }
    List<?> key = List.of(settings.threads(), settings.vectors(), print.tokens());
    Entry entry = RECENT.get(key);
    if (entry == null) {
      var alone =
          new KernelSource(
              new Standalone(settings.threads()),
              Loops.split(kernel.launch()),
              kernel.parameters());
      entry = new Entry(KernelVersions.compile(alone, settings), print.faults());
      RECENT.put(key, entry);
    }
    return entry.faults().equals(print.faults())
        ? entry.code()
        : new Borrowed(entry, print.faults());
  }

  /** Another kernel's code, whose failures are reported as this one's. */
  private record Borrowed(Entry lender, List<Fault> faults) implements BoxCode {
    @Override
    public void run(Strand strand, long[] arguments, long[] box) {
      try {
        lender.code().run(strand, arguments, box);
      } catch (Failure.Check failed) {
        throw relocate(failed);
      }
    }

    @Override
    public int lanes(int range) {
      return lender.code().lanes(range);
    }

    @Override
    public boolean packsBoxes() {
      return lender.code().packsBoxes();
    }

    private Failure relocate(Failure.Check failed) {
      Fault fault = faults.get(lender.faults().indexOf(failed.fault()));
      Span span = fault.span();
      var own = new Failure.Check(fault, failed.values());
      var frame = new StackTraceElement("futhark.kernel", "run", span.source().name(), span.line());
      own.setStackTrace(
          Lists.concat(List.of(frame), List.of(own.getStackTrace()))
              .toArray(StackTraceElement[]::new));
      return own;
    }
  }
}
