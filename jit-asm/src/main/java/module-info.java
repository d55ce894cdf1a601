/** The multicore back end, and the host code of the others. */
module dev.jera.jit {
  requires transitive dev.jera;
  requires jdk.management;
  requires org.objectweb.asm;
  requires org.objectweb.asm.util;
  requires static jdk.incubator.vector;
  requires static org.jspecify;

  exports dev.jera.jit.bytecode to
      dev.jera.gpu;
  exports dev.jera.jit.emit to
      dev.jera.gpu;
  exports dev.jera.jit.execute to
      dev.jera.gpu;
  exports dev.jera.jit.host to
      dev.jera.gpu;

  provides dev.jera.runtime.Provider with
      dev.jera.jit.multicore.MulticoreProvider;
}
