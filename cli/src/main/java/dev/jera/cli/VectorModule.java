package dev.jera.cli;

import dev.jera.pipeline.Host;

/**
 * Adds the Vector API to a JVM that started without it. With {@code --add-modules}, Java prints a
 * warning that cannot be turned off, and cannot use the linked classes of an AOT cache. So {@code
 * bin/jera} opens the JDK's own module loader to this class instead.
 */
final class VectorModule {
  private static final String LOADER_PACKAGE = "jdk.internal.module";

  private VectorModule() {}

  static void load() throws ReflectiveOperationException {
    if (Object.class.getModule().isExported(LOADER_PACKAGE, VectorModule.class.getModule())) {
      Class.forName(LOADER_PACKAGE + ".Modules")
          .getMethod("loadModule", String.class)
          .invoke(null, Host.VECTOR_MODULE);
    }
  }
}
