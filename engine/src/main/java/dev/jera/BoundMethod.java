package dev.jera;

import java.lang.ref.WeakReference;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.ToLongBiFunction;

/** What a method of a bound interface calls. It is linked again after each reload. */
final class BoundMethod
    implements BiFunction<long[], Object[], Object>, ToLongBiFunction<long[], Object[]> {
  private final Program program;
  private final Site.Key key;
  private final boolean isAsynchronous;

  /** Weak, so that an idle method does not keep an old version's code. */
  private volatile WeakReference<Site> last = new WeakReference<>(null);

  BoundMethod(Program program, Method method) {
    this.program = program;
    this.isAsynchronous = method.getReturnType() == CompletableFuture.class;
    Type result = method.getGenericReturnType();
    this.key =
        new Site.Key(
            method.getName(),
            List.of(method.getGenericParameterTypes()),
            isAsynchronous ? JavaTypes.element(result) : result);
    Version version = program.acquire();
    try {
      site(version);
    } finally {
      version.release();
    }
  }

  @Override
  public Object apply(long[] words, Object[] objects) {
    return isAsynchronous ? Background.run(() -> call(words, objects)) : call(words, objects);
  }

  @Override
  public long applyAsLong(long[] words, Object[] objects) {
    Version version = program.acquire();
    try {
      return site(version).callForWord(words, objects);
    } finally {
      version.release();
    }
  }

  private Object call(long[] words, Object[] objects) {
    Version version = program.acquire();
    try {
      return site(version).call(words, objects);
    } finally {
      version.release();
    }
  }

  private Site site(Version version) {
    Site site = last.get();
    if (site == null || site.version() != version) {
      site = version.site(key);
      last = new WeakReference<>(site);
    }
    return site;
  }
}
