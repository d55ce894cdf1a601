package dev.jera.jit.bytecode;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;

/** The options of this JVM that shape generated code. */
public final class HotSpot {
  /** Without the instruction, {@link Math#fma} is hundreds of times slower than two operations. */
  public static final boolean HAS_FMA = isOn("UseFMA");

  /** Whether methods of more than {@link MethodBuilder#LIMIT} bytes are compiled. */
  public static final boolean COMPILES_HUGE_METHODS = !isOn("DontCompileHugeMethods");

  private HotSpot() {}

  private static boolean isOn(String option) {
    return Boolean.parseBoolean(
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
            .getVMOption(option)
            .getValue());
  }
}
