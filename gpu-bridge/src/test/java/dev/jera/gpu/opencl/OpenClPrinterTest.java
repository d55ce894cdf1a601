package dev.jera.gpu.opencl;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.jera.core.Target;
import dev.jera.gpu.kernel.DeviceKernel;
import dev.jera.gpu.kernel.Step;
import dev.jera.imp.Local;
import dev.jera.imp.Terms;
import dev.jera.scalar.Primitive;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class OpenClPrinterTest {
  @Test
  void aValueThatCrossesABarrierIsDefinedOnEveryPath() {
    var taken = new Local("taken", Primitive.BOOL);
    var early = new Local("early", Primitive.I64);
    var late = new Local("late", Primitive.I64);
    List<Step> arm =
        List.of(new Step.Assign(early, Terms.ONE), Step.BARRIER, new Step.Assign(late, early));
    List<Step> body = List.of(new Step.If(taken, arm, List.of()));
    var kernel = new DeviceKernel("kernel", List.of(taken), Set.of(), 32, body, List.of());
    var withoutWarps = new Target(32, 256, 1 << 15, 1, Long.BYTES, true, false);
    List<String> declarations =
        OpenClPrinter.print(kernel, withoutWarps)
            .lines()
            .filter(line -> line.startsWith("  long "))
            .map(line -> line.replaceAll("v\\d+", "v"))
            .toList();
    assertEquals(List.of("  long v = 0;", "  long v = 0;"), declarations);
  }
}
