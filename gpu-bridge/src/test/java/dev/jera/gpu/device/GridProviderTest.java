package dev.jera.gpu.device;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jera.gpu.cuda.CudaProvider;
import dev.jera.runtime.Failure;
import java.util.List;
import org.junit.jupiter.api.Test;

class GridProviderTest {
  private static final List<Candidate> DEVICES =
      List.of(
          device("Portable CPU", false), device("NVIDIA H100", true), device("NVIDIA A100", true));

  private static Candidate device(String name, boolean isGpu) {
    return new Candidate(
        name,
        isGpu,
        true,
        0,
        CudaProvider.target(1, false),
        () -> {
          throw new AssertionError("choosing starts nothing");
        });
  }

  @Test
  void theDefaultIsTheFirstGpu() {
    assertEquals(1, GridProvider.choose(DEVICES, ""));
    assertEquals(0, GridProvider.choose(DEVICES.subList(0, 1), ""));
  }

  @Test
  void aNumberOrPartOfANamePicks() {
    assertEquals(0, GridProvider.choose(DEVICES, "0"));
    assertEquals(2, GridProvider.choose(DEVICES, "a100"));
    assertEquals(1, GridProvider.choose(DEVICES, "100"));
  }

  @Test
  void aMissingDeviceListsTheOthers() {
    Failure failure =
        assertThrows(Failure.Unavailable.class, () -> GridProvider.choose(DEVICES, "10"));
    assertTrue(failure.getMessage().endsWith("0 Portable CPU, 1 NVIDIA H100, 2 NVIDIA A100"));
  }
}
