package dev.jera.interpret;

import dev.jera.core.Definition;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A definition that is ready to run. */
final class Routine {
  final int[] parameters;
  final int[] results;

  private final boolean isConstant;
  private final Step body;
  private final long[] literals;
  private @Nullable Registers constant;

  /** Callees are looked up only when they are called, so they may form cycles. */
  Routine(Definition definition, Function<String, Routine> callees) {
    var slots = new Slots();
    isConstant = definition.kind() == Definition.Kind.CONSTANT;
    parameters = slots.of(definition.parameters());
    results = slots.of(definition.results());
    body =
        Step.of(
            slots.checkShapes(definition.parameters()),
            new Translator(slots, callees).body(definition.body(), definition.results()),
            slots.checkShapes(definition.results()));
    literals = slots.literals();
  }

  /** An activation, for the caller to put the arguments in. */
  Registers activation() {
    return new Registers(literals);
  }

  /** Runs, and gives the activation that holds the results. */
  Registers run(Registers activation) {
    Step.poll();
    if (isConstant) {
      return once(activation);
    }
    body.run(activation);
    return activation;
  }

  private synchronized Registers once(Registers activation) {
    if (constant == null) {
      body.run(activation);
      constant = activation;
    }
    return constant;
  }
}
