package dev.jera.gpu.device;

import dev.jera.gpu.kernel.DeviceKernel;
import dev.jera.imp.Code;
import dev.jera.imp.Slot;
import dev.jera.jit.execute.Device;
import dev.jera.jit.execute.Routine;
import dev.jera.jit.host.Kernels;
import dev.jera.runtime.Buffer;
import dev.jera.runtime.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** One program on a device, as its host code sees it: memory, and kernels to launch. */
final class Resident implements Device, Kernels {
  final Gpu gpu;
  final Settings settings;

  /** By the number in their stamps. The device's monitor guards it. */
  private final List<Compiled> kernels = new ArrayList<>();

  /** A kernel that is loaded on the device. */
  record Compiled(int number, DeviceKernel source, Driver.Loaded code) {}

  Resident(Gpu gpu, Settings settings) {
    this.gpu = gpu;
    this.settings = settings;
    gpu.addProgram();
  }

  @Override
  public boolean isAddressable() {
    return false;
  }

  @Override
  public Buffer allocate(long bytes) {
    return new DeviceBuffer(gpu, gpu.take(bytes).handle, bytes);
  }

  @Override
  public boolean reaches(Buffer buffer) {
    return buffer instanceof DeviceBuffer onDevice && onDevice.gpu == gpu;
  }

  @Override
  public long block(Buffer buffer) {
    return ((DeviceBuffer) buffer).handle();
  }

  @Override
  public Session open() {
    return new Call(this);
  }

  @Override
  public Routine launcher(Code.GridLaunch launch, List<Slot> parameters, Set<Slot> changing) {
    return new Launcher(this, launch, parameters, changing);
  }

  Compiled load(DeviceKernel source) {
    Driver.Loaded code = gpu.driver.load(source);
    synchronized (gpu) {
      kernels.add(new Compiled(kernels.size(), source, code));
      return kernels.getLast();
    }
  }

  DeviceKernel kernel(int number) {
    return kernels.get(number).source();
  }

  @Override
  public void close() {
    synchronized (gpu) {
      kernels.forEach(kernel -> kernel.code().unload());
      kernels.clear();
      gpu.removeProgram();
    }
  }
}
