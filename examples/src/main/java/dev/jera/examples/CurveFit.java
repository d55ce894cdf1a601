package dev.jera.examples;

import dev.jera.ElementType;
import dev.jera.Engine;
import dev.jera.NdArray;
import dev.jera.Program;

/** Fits a small network to a wave. The samples and the parameters stay off the heap throughout. */
public final class CurveFit {
  private static final int SAMPLES = 256;
  private static final int UNITS = 16;
  private static final float RATE = 0.05f;

  /** The entry points of {@code fit.fut}. */
  interface Network {
    NdArray start(long count);

    NdArray descend(NdArray xs, NdArray ys, float rate, NdArray units);

    float error(NdArray xs, NdArray ys, NdArray units);
  }

  private CurveFit() {}

  public static void main(String[] arguments) {
    System.out.println("Mean squared error after 2000 steps: " + fit(2000));
  }

  /** The error that is left after so many steps. */
  static float fit(int steps) {
    var inputs = new float[SAMPLES];
    var targets = new float[SAMPLES];
    for (int i = 0; i < SAMPLES; i++) {
      inputs[i] = 2f * i / SAMPLES - 1;
      targets[i] = (float) Math.sin(3 * inputs[i]);
    }
    try (Program program = Engine.loadResource(CurveFit.class, "fit.fut");
        NdArray xs = program.upload(inputs, ElementType.F32);
        NdArray ys = program.upload(targets, ElementType.F32)) {
      Network network = program.bind(Network.class);
      NdArray units = network.start(UNITS);
      for (int step = 0; step < steps; step++) {
        try (NdArray before = units) {
          units = network.descend(xs, ys, RATE, before);
        }
      }
      try (NdArray fitted = units) {
        return network.error(xs, ys, fitted);
      }
    }
  }
}
