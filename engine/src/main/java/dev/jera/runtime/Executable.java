package dev.jera.runtime;

import dev.jera.core.EntryPoint;
import java.util.List;

/** A compiled program. Many threads may call it at once. */
public interface Executable extends AutoCloseable {
  /** Room for an argument, with undefined contents. */
  Buffer allocate(long bytes);

  /**
   * Runs an entry point on the leaves of its arguments, whose types the caller has checked. Arrays
   * of consumed parameters may be overwritten. The caller goes on owning all arguments, and also
   * owns the results, which share memory with nothing.
   *
   * @throws Failure if a check fails or memory or stack runs out; all that the call took is freed
   */
  List<Value> call(EntryPoint entry, List<Value> arguments);

  /** Frees the program's own memory and code. Buffers that callers own stay valid. */
  @Override
  void close();
}
