package dev.jera.syntax;

import dev.jera.diagnostic.Span;
import java.util.List;

/** {@code #[name]} or {@code #[name(arguments)]}. A number is its own name. */
public record Attribute(Span span, String name, List<Attribute> arguments) {}
