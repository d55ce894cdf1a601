package dev.jera.jit.emit;

import dev.jera.jit.bytecode.Assembly;
import dev.jera.jit.bytecode.Expression;
import dev.jera.jit.execute.Memory;
import java.lang.foreign.ValueLayout;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Scalar loads and stores by address.
 *
 * <p>They go through one segment that spans the address space. Clearing the top bits of each
 * address lets HotSpot drop the segment's bounds check, which costs less than the tests that it
 * would otherwise put before every loop. A JVM that is started with {@code --add-exports
 * java.base/jdk.internal.misc=ALL-UNNAMED} gets the accesses that segments are built on instead,
 * which need no mask and compile sooner.
 */
public final class Addressing {
  private static final long ADDRESS_BITS = (1L << 60) - 1;

  /** For generated code. A field, since HotSpot inlines not even a getter into a large method. */
  public static final @Nullable Object RAW = raw();

  private static final Optional<Expression> DIRECT =
      Optional.ofNullable(RAW)
          .map(raw -> Expression.field(Addressing.class, "RAW").cast(raw.getClass()));

  private Addressing() {}

  static Expression load(Class<?> type, Expression address) {
    return DIRECT.isPresent()
        ? DIRECT.get().invoke("get" + capitalised(type), address)
        : everything().invoke("get", layout(type), masked(address));
  }

  static Expression store(Expression address, Expression stored) {
    Class<?> type = stored.type();
    return DIRECT.isPresent()
        ? DIRECT.get().invoke("put" + capitalised(type), address, stored)
        : everything().invoke("set", layout(type), masked(address), stored);
  }

  private static @Nullable Object raw() {
    Module base = Object.class.getModule();
    try {
      return base.isExported("jdk.internal.misc", new Assembly().getUnnamedModule())
          ? Class.forName("jdk.internal.misc.Unsafe").getMethod("getUnsafe").invoke(null)
          : null;
    } catch (ReflectiveOperationException _) {
      return null;
    }
  }

  private static Expression masked(Expression address) {
    return address.and(Expression.of(ADDRESS_BITS));
  }

  private static Expression everything() {
    return Expression.field(Memory.class, "ALL");
  }

  private static Expression layout(Class<?> type) {
    String name = "JAVA_" + type.getName().toUpperCase(Locale.ROOT);
    return Expression.field(ValueLayout.class, type == byte.class ? name : name + "_UNALIGNED");
  }

  private static String capitalised(Class<?> type) {
    String name = type.getName();
    return Character.toUpperCase(name.charAt(0)) + name.substring(1);
  }
}
