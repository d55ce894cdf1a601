package dev.jera.examples;

import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

final class CurveFitTest {
  @Test
  void descentRemovesNearlyAllOfTheError() {
    float error = CurveFit.fit(2000);
    assertTrue(error < 0.002, "the error is " + error + ", from 0.5 at the start");
  }
}
