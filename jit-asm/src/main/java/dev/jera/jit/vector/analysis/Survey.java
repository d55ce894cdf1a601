package dev.jera.jit.vector.analysis;

import dev.jera.imp.Code;
import dev.jera.imp.CodeWalker;
import dev.jera.imp.Local;
import dev.jera.imp.Slot;
import dev.jera.imp.Terms;
import dev.jera.jit.emit.KernelSource;
import dev.jera.scalar.Constant;
import java.util.List;
import java.util.Optional;

/**
 * Works out how often a kernel's loops run in one real launch, as far as its arguments show. Each
 * loop is taken at its middle turn, and a box is one thread's share of the launch.
 */
public final class Survey extends CodeWalker {
  private final Trips trips = new Trips();
  private final Sample sample = trips.sample();
  private final Extents extents;
  private final boolean knowsArguments;
  private boolean withinPoint;

  private Survey(List<Code> body, boolean knowsArguments) {
    this.knowsArguments = knowsArguments;
    this.extents = new Extents(body);
  }

  /** As far as the code alone shows. */
  public static Trips of(List<Code> body) {
    var survey = new Survey(body, false);
    survey.block(body);
    return survey.trips;
  }

  /** The arguments are those of a box, in a launch that the workers share. */
  public static Trips of(KernelSource kernel, long[] arguments, int workers) {
    var survey = new Survey(kernel.launch().body(), true);
    int position = 0;
    for (Slot parameter : kernel.parameters()) {
      if (parameter instanceof Local local && !local.type().isFloat()) {
        survey.sample.set(local, Optional.of(new Constant(local.type(), arguments[position])));
      }
      position++;
    }
    long threads = workers;
    for (Code.Range range : kernel.launch().ranges()) {
      long size = arguments[position++];
      survey.sample.assign(range.start(), Terms.ZERO);
      survey.sample.assign(range.end(), Terms.literal(Math.ceilDiv(size, threads)));
      threads = Math.ceilDiv(threads, size);
    }
    survey.block(kernel.launch().body());
    return survey.trips;
  }

  @Override
  public void code(Code code) {
    if (code instanceof Code.Assign assign && !extents.isMutable(assign.target())) {
      sample.assign(assign.target(), assign.value());
    } else if (code instanceof Code.For loop) {
      sample
          .value(Terms.subtract(loop.to(), loop.from()))
          .map(turns -> Math.max(0, turns.bits()))
          .ifPresentOrElse(
              turns -> {
                trips.expect(loop.index(), (double) turns);
                sample.assign(loop.index(), Terms.add(loop.from(), Terms.literal(turns / 2)));
              },
              () -> guess(loop));
    }
    boolean outer = withinPoint;
    withinPoint |= code instanceof Code.For loop && loop.independent();
    super.code(code);
    withinPoint = outer;
  }

  /** Inside an independent loop, data that decide a loop's length mostly make it short. */
  private void guess(Code.For loop) {
    if (withinPoint && knowsArguments) {
      trips.expect(loop.index(), 2 * Trips.OF_WHILE);
    }
  }
}
