package dev.jera.gpu.opencl;

import dev.jera.core.Target;
import dev.jera.gpu.device.Candidate;
import dev.jera.gpu.device.GridProvider;
import dev.jera.gpu.kernel.DeviceKernel;
import dev.jera.runtime.Failure;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Finds the devices of every OpenCL platform that can run Jera's kernels. */
public final class OpenClProvider extends GridProvider {
  private static final long DEVICE_TYPE_ALL = 0xFFFFFFFFL;
  private static final long DEVICE_TYPE_GPU = 1 << 2;
  private static final long FP_FMA = 1 << 5;
  private static final long FP_CORRECTLY_ROUNDED_DIVIDE_SQRT = 1 << 7;
  private static final int DEVICE_TYPE = 0x1000;
  private static final int DEVICE_MAX_COMPUTE_UNITS = 0x1002;
  private static final int DEVICE_MAX_WORK_GROUP_SIZE = 0x1004;
  private static final int DEVICE_SINGLE_FP_CONFIG = 0x101B;
  private static final int DEVICE_GLOBAL_MEM_SIZE = 0x101F;
  private static final int DEVICE_LOCAL_MEM_SIZE = 0x1023;
  private static final int DEVICE_NAME = 0x102B;
  private static final int DRIVER_VERSION = 0x102D;
  private static final int DEVICE_VERSION = 0x102F;
  private static final int DEVICE_EXTENSIONS = 0x1030;
  private static final int DEVICE_COMPUTE_CAPABILITY_MAJOR_NV = 0x4000;

  /** Shared memory that drivers and votes keep for themselves. */
  private static final int RESERVED_BYTES = 1 << 10;

  public OpenClProvider() {}

  @Override
  public String name() {
    return "opencl";
  }

  @Override
  protected String language() {
    return "opencl";
  }

  @Override
  protected String print(DeviceKernel kernel, Target target) {
    return OpenClPrinter.print(kernel, target);
  }

  /** PoCL crashes, or lists nothing, if two threads are the first to ask for its devices. */
  @Override
  protected List<Candidate> candidates() {
    synchronized (OpenClProvider.class) {
      return find();
    }
  }

  private static List<Candidate> find() {
    var api = new OpenCl();
    var candidates = new ArrayList<Candidate>();
    var unfit = new ArrayList<String>();
    Signals.preserving(
        () -> {
          for (long platform : api.list("clGetPlatformIDs")) {
            for (long device : api.list("clGetDeviceIDs", platform, DEVICE_TYPE_ALL)) {
              defect(
                      api.text(device, DEVICE_EXTENSIONS),
                      api.text(device, DEVICE_VERSION),
                      api.text(device, DRIVER_VERSION))
                  .ifPresentOrElse(
                      defect -> unfit.add(api.text(device, DEVICE_NAME) + " " + defect),
                      () -> candidates.add(describe(api, device)));
            }
          }
          return candidates;
        });
    if (candidates.isEmpty() && !unfit.isEmpty()) {
      throw new Failure.Unavailable(
          "the opencl back end has no device to use, since %s: use the multicore back end"
              .formatted(String.join(", and ", unfit)));
    }
    if (candidates.isEmpty()) {
      throw new Failure.Unavailable(
          "OpenCL finds no device: install your device's OpenCL driver and see that clinfo lists"
              + " it, or use the multicore back end");
    }
    return candidates;
  }

  /** What keeps a device from being used, given what it says about itself. */
  static Optional<String> defect(String extensions, String deviceVersion, String driverVersion) {
    if (!extensions.contains("cl_khr_int64_extended_atomics")) {
      return Optional.of("lacks 64-bit atomics");
    }
    return deviceVersion.contains("PoCL") && driverVersion.matches("[56]\\..*")
        ? Optional.of("is driven by PoCL 5 or 6, which crash on valid kernels (3.1 and 7.1 do not)")
        : Optional.empty();
  }

  private static Candidate describe(OpenCl api, long device) {
    String extensions = api.text(device, DEVICE_EXTENSIONS);
    boolean isGpu = (api.number(device, DEVICE_TYPE) & DEVICE_TYPE_GPU) != 0;
    boolean speaksPtx =
        extensions.contains("cl_nv_device_attribute_query")
            && api.number(device, DEVICE_COMPUTE_CAPABILITY_MAJOR_NV) >= 7;
    long floats = api.number(device, DEVICE_SINGLE_FP_CONFIG);
    // A kernel that needs many registers may not run in larger blocks.
    long threads =
        Math.min(Long.highestOneBit(api.number(device, DEVICE_MAX_WORK_GROUP_SIZE)), 256);
    var target =
        new Target(
            api.number(device, DEVICE_MAX_COMPUTE_UNITS) * 512,
            (int) threads,
            (int) Math.min(api.number(device, DEVICE_LOCAL_MEM_SIZE), 48 << 10) - RESERVED_BYTES,
            speaksPtx ? 32 : 1,
            Long.BYTES,
            speaksPtx,
            (floats & FP_FMA) != 0);
    String options =
        (floats & FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) == 0
            ? "-w"
            : "-w -cl-fp32-correctly-rounded-divide-sqrt";
    return new Candidate(
        api.text(device, DEVICE_NAME),
        isGpu,
        extensions.contains("cl_khr_fp64"),
        api.number(device, DEVICE_GLOBAL_MEM_SIZE),
        target,
        () -> Signals.preserving(() -> new OpenClDriver(api, device, target, options)));
  }
}
