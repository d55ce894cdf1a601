package dev.jera;

import dev.jera.pipeline.Compiled;
import dev.jera.runtime.Executable;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** One compilation of a program, with the ways of calling it that have been linked so far. */
final class Version {
  private final Compiled compiled;
  private final long memoryLimit;
  private final @Nullable Duration timeout;
  private final Uses uses;
  private final Map<Site.Key, Site> sites = new ConcurrentHashMap<>();

  Version(Compiled compiled, long memoryLimit, Optional<Duration> timeout) {
    this.compiled = compiled;
    this.memoryLimit = memoryLimit;
    this.timeout = timeout.orElse(null);
    this.uses = new Uses(compiled::close);
  }

  Compiled compiled() {
    return compiled;
  }

  Executable executable() {
    return compiled.executable();
  }

  long memoryLimit() {
    return memoryLimit;
  }

  @Nullable Duration timeout() {
    return timeout;
  }

  Site site(Site.Key key) {
    Site known = sites.get(key);
    return known != null
        ? known
        : JeraException.translating(() -> sites.computeIfAbsent(key, _ -> new Site(this, key)));
  }

  boolean acquire() {
    return uses.acquire();
  }

  void release() {
    uses.release();
  }

  void retire() {
    uses.retire();
  }
}
