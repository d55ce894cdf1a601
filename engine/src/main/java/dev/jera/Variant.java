package dev.jera;

import java.util.List;

/**
 * A value of a sum type, where no Java type is given for it.
 *
 * @param name the constructor, without its {@code #}
 */
public record Variant(String name, List<Object> payload) {
  public Variant {
    payload = List.copyOf(payload);
  }

  public static Variant of(String name, Object... payload) {
    return new Variant(name, List.of(Site.spread(payload)));
  }
}
