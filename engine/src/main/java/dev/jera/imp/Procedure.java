package dev.jera.imp;

import java.util.List;

/** A function of the imperative IR. It gives what its result slots hold when its body ends. */
public record Procedure(String name, List<Slot> parameters, List<Slot> results, List<Code> body) {
  public Procedure withBody(List<Code> newBody) {
    return new Procedure(name, parameters, results, newBody);
  }
}
