package dev.jera.syntax;

import dev.jera.diagnostic.Span;
import java.util.List;
import java.util.stream.Collectors;

/** {@code #[name]} or {@code #[name(arguments)]}. A number is its own name. */
public record Attribute(Span span, String name, List<Attribute> arguments) {
  /** Whether the expression that it marks may be given another value than its own. */
  public boolean replacesValue() {
    return name.equals("blank") || name.equals("scratch") || name.equals("param");
  }

  @Override
  public String toString() {
    return arguments.isEmpty()
        ? name
        : arguments.stream()
            .map(Attribute::toString)
            .collect(Collectors.joining(",", name + "(", ")"));
  }
}
