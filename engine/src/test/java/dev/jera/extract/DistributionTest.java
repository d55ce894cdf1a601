package dev.jera.extract;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.jera.core.Expression.Check;
import dev.jera.core.Target;
import dev.jera.optimise.Optimised;
import org.junit.jupiter.api.Test;

/** The gather gets a kernel of its own, before the scan. */
class DistributionTest {
  private static int checks(String scanned) {
    String source =
        """
        def main (xs: []i64) (ys: []i64) (is: []i64) =
          let step i = let near = ys[i + 1] in (near, xs[is[i]])
          let (nears, fars) = unzip (tabulate (length xs) step)
          in %s
        """
            .formatted(scanned);
    return new Optimised(Extraction.run(Optimised.from(source).program(), Target.cpu(true)))
        .countRepeated(Check.class);
  }

  @Test
  void aLaterKernelRepeatsChecksOnlyIfItRepeatsAnAccess() {
    assertEquals(3, checks("scan (+) 0 (map2 (+) nears fars)"));
    assertEquals(4, checks("map2 (+) nears (scan (+) 0 fars)"));
  }
}
