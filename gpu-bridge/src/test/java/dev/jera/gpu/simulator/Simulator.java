package dev.jera.gpu.simulator;

import dev.jera.core.Target;
import dev.jera.gpu.cuda.PtxPrinter;
import dev.jera.gpu.device.Candidate;
import dev.jera.gpu.device.GridProvider;
import dev.jera.gpu.kernel.DeviceKernel;
import java.util.List;

/** The back end {@code simulator}. Its device is small, so that small inputs reach every path. */
public class Simulator extends GridProvider {
  static final Target TARGET = new Target(1024, 1024, 47 << 10, 32, 16, true, true);

  @Override
  public String name() {
    return "simulator";
  }

  @Override
  protected List<Candidate> candidates() {
    return List.of(
        new Candidate("simulated GPU", true, true, 1 << 30, TARGET, SimulatedDriver::new));
  }

  @Override
  protected String language() {
    return "ptx";
  }

  @Override
  protected String print(DeviceKernel kernel, Target target) {
    return PtxPrinter.print(kernel);
  }
}
