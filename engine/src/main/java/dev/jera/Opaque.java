package dev.jera;

import dev.jera.runtime.Value;
import java.lang.ref.Cleaner;
import java.util.List;

/**
 * A value of any type that stays where it was computed, to be passed to later calls. It survives a
 * reload that leaves its type as it was. Close it to free its memory at once.
 */
public final class Opaque implements AutoCloseable {
  private final String type;
  private final String identity;
  private final Storage storage;
  private final Cleaner.Cleanable cleanable;

  Opaque(String type, String identity, List<Value> leaves) {
    this.type = type;
    this.identity = identity;
    this.storage = new Storage(leaves);
    this.cleanable = storage.ownedBy(this);
  }

  /** The type, as the program writes it. */
  public String type() {
    return type;
  }

  @Override
  public void close() {
    cleanable.clean();
  }

  @Override
  public String toString() {
    return "Opaque " + type;
  }

  String identity() {
    return identity;
  }

  Storage storage() {
    return storage;
  }
}
