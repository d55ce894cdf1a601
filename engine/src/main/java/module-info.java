/** Runs Futhark inside the JVM. Only {@link dev.jera} is for users. */
module dev.jera {
  requires jdk.management;
  requires static jdk.jfr;
  requires static org.jspecify;

  exports dev.jera;
  exports dev.jera.core to
      dev.jera.jit,
      dev.jera.gpu;
  exports dev.jera.diagnostic to
      dev.jera.jit,
      dev.jera.gpu;
  exports dev.jera.imp to
      dev.jera.jit,
      dev.jera.gpu;
  exports dev.jera.loops to
      dev.jera.jit,
      dev.jera.gpu;
  exports dev.jera.runtime to
      dev.jera.jit,
      dev.jera.gpu;
  exports dev.jera.scalar to
      dev.jera.jit,
      dev.jera.gpu;
  exports dev.jera.util to
      dev.jera.jit,
      dev.jera.gpu;

  uses dev.jera.runtime.Provider;
}
