package dev.jera.pipeline;

import com.sun.management.OperatingSystemMXBean;
import dev.jera.runtime.Failure;
import dev.jera.runtime.Provider;
import dev.jera.runtime.Settings;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.ServiceLoader;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicBoolean;

/** What this JVM and its machine offer. */
public final class Host {
  public static final String VECTOR_MODULE = "jdk.incubator.vector";

  private static final AtomicBoolean WARNED = new AtomicBoolean();

  private Host() {}

  public static int cores() {
    return Runtime.getRuntime().availableProcessors();
  }

  /**
   * The default limit on arrays: four fifths of the memory that the Java heap cannot take, and at
   * least a tenth of all memory. In a container, that is the container's memory.
   */
  public static long memoryLimit() {
    return Memory.LIMIT;
  }

  private static final class Memory {
    static final long TOTAL =
        ((OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getTotalMemorySize();
    static final long LIMIT =
        Math.max(TOTAL / 10, (TOTAL - Runtime.getRuntime().maxMemory()) / 5 * 4);
  }

  static Provider.Machine open(Request request) {
    return provider(request.backend()).open(usable(request));
  }

  /** Finds a back end other than the interpreter. */
  public static Provider provider(String backend) {
    var names = new TreeSet<>(List.of(Request.INTERPRETER));
    for (Provider provider : ServiceLoader.load(Provider.class, Provider.class.getClassLoader())) {
      if (provider.name().equals(backend)) {
        return provider;
      }
      names.add(provider.name());
    }
    throw new Failure.Unavailable(
        "there is no back end named %s; those on the class path or module path are %s"
            .formatted(backend, String.join(", ", names)));
  }

  /** Asks for a class, since the command line adds the module after the boot layer is made. */
  private static boolean hasVectors() {
    try {
      Class.forName(VECTOR_MODULE + ".Vector", false, Host.class.getClassLoader());
      return true;
    } catch (ClassNotFoundException _) {
      return false;
    }
  }

  private static Settings usable(Request request) {
    Settings wanted = request.settings();
    if (wanted.vectors() == Settings.Vectors.NEVER || hasVectors()) {
      return wanted;
    }
    if (request.backend().equals(Request.MULTICORE) && !WARNED.getAndSet(true)) {
      System.getLogger("dev.jera")
          .log(
              System.Logger.Level.WARNING,
              "Kernels will be scalar. For vector kernels, start Java with --add-modules "
                  + VECTOR_MODULE);
    }
    return new Settings(
        wanted.threads(),
        Settings.Vectors.NEVER,
        wanted.memoryLimit(),
        wanted.device(),
        wanted.profiler());
  }
}
