package dev.jera.gpu.cuda;

import dev.jera.core.Target;
import dev.jera.gpu.device.Candidate;
import dev.jera.gpu.device.GridProvider;
import dev.jera.gpu.device.NativeLibrary;
import dev.jera.gpu.kernel.DeviceKernel;
import dev.jera.runtime.Failure;
import java.util.ArrayList;
import java.util.List;

/** Finds NVIDIA GPUs of compute capability 7.0 or later. */
public final class CudaProvider extends GridProvider {
  private static final int MULTIPROCESSOR_COUNT = 16;
  private static final int COMPUTE_CAPABILITY_MAJOR = 75;
  private static final int OLDEST_MAJOR = 7;

  /** The first GPUs and driver that have 128-bit atomics. */
  private static final int PAIRS_MAJOR = 9;

  private static final int PAIRS_DRIVER = 12030;

  private static final int NAME_BYTES = 256;

  public CudaProvider() {}

  /** What such a GPU offers. */
  public static Target target(long multiprocessors, boolean swapsPairs) {
    return new Target(multiprocessors * 512, 1024, 47 << 10, 32, swapsPairs ? 16 : 8, true, true);
  }

  @Override
  public String name() {
    return "cuda";
  }

  @Override
  protected String language() {
    return "ptx";
  }

  @Override
  protected String print(DeviceKernel kernel, Target target) {
    return PtxPrinter.print(kernel);
  }

  @Override
  protected List<Candidate> candidates() {
    var cuda = new Cuda();
    int status = cuda.status("cuInit", 0);
    if (status != 0) {
      throw new Failure.Unavailable(
          "the CUDA driver cannot start: %s; see that nvidia-smi lists a GPU and that CUDA_VISIBLE_DEVICES does not hide it"
              .formatted(cuda.describe(status)));
    }
    var candidates = new ArrayList<Candidate>();
    long count = cuda.get("cuDeviceGetCount");
    for (int i = 0; i < count; i++) {
      long device = cuda.get("cuDeviceGet", i);
      long major = cuda.get("cuDeviceGetAttribute", COMPUTE_CAPABILITY_MAJOR, device);
      if (major >= OLDEST_MAJOR) {
        candidates.add(
            new Candidate(
                NativeLibrary.text(
                    NAME_BYTES, text -> cuda.call("cuDeviceGetName", text, NAME_BYTES, device)),
                true,
                true,
                cuda.get("cuDeviceTotalMem_v2", device),
                target(
                    cuda.get("cuDeviceGetAttribute", MULTIPROCESSOR_COUNT, device),
                    major >= PAIRS_MAJOR && cuda.get("cuDriverGetVersion") >= PAIRS_DRIVER),
                () -> new CudaDriver(cuda, device)));
      }
    }
    if (candidates.isEmpty()) {
      throw new Failure.Unavailable(
          "the cuda back end needs a GPU of compute capability 7.0 or later, and found none; try"
              + " the opencl back end");
    }
    return candidates;
  }
}
