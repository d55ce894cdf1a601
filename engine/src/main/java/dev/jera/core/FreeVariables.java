package dev.jera.core;

import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Consumer;

/** The variables that a piece of IR uses but does not bind, in order of first use. */
public final class FreeVariables extends Walker {
  private final Set<Variable> bound = new HashSet<>();
  private final Set<Variable> free = new LinkedHashSet<>();

  private FreeVariables() {}

  /** For example {@code FreeVariables.in(walker -> walker.body(body))}. */
  public static Set<Variable> in(Consumer<Walker> walk) {
    var walker = new FreeVariables();
    walk.accept(walker);
    return walker.free;
  }

  public static Set<Variable> of(Statement statement) {
    return in(walker -> walker.statement(statement));
  }

  @Override
  protected void use(Variable variable) {
    if (!bound.contains(variable)) {
      free.add(variable);
    }
  }

  @Override
  protected void bind(Variable variable) {
    bound.add(variable);
  }
}
