/** The CUDA and OpenCL back ends. */
module dev.jera.gpu {
  requires transitive dev.jera;
  requires dev.jera.jit;
  requires static org.jspecify;

  provides dev.jera.runtime.Provider with
      dev.jera.gpu.cuda.CudaProvider,
      dev.jera.gpu.opencl.OpenClProvider;
}
