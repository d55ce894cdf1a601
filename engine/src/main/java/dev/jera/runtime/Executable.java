package dev.jera.runtime;

import dev.jera.core.EntryPoint;
import java.util.List;

/** A compiled program. Many threads may call it at once. */
public interface Executable extends AutoCloseable {
  /** Room for an argument, with undefined contents. */
  Buffer allocate(long bytes);

  /** Whether a buffer, perhaps another program's, can be an argument without being copied. */
  default boolean reaches(Buffer buffer) {
    return buffer instanceof HostBuffer;
  }

  /** Looks an entry point up once, so that calls of it cost little. */
  Entry entry(EntryPoint entry);

  /** Calls an entry point on the leaves of its arguments, as {@link Entry#call} describes. */
  default List<Value> call(EntryPoint entry, List<Value> arguments) {
    Frame frame = Frame.of(entry, arguments);
    entry(entry).call(frame);
    return frame.results(entry);
  }

  /** Frees the program's own memory and code. No call is running. Callers' buffers stay valid. */
  @Override
  void close();

  /** An entry point that is ready to run. */
  interface Entry {
    /**
     * Runs on the frame's arguments, whose types the caller has checked, and stores the results in
     * it. Arrays of consumed parameters may be overwritten. The caller goes on owning all
     * arguments, and also owns the results. Those share memory with nothing, except that the very
     * buffer of a consumed argument may come back as one result.
     *
     * @throws Failure if a check fails, memory or stack runs out, or the calling thread is
     *     interrupted (it stays so); all that the call took is freed
     */
    void call(Frame frame);
  }
}
