package dev.jera.cli.testing;

import java.util.List;

/** One input for one entry point, and what should come of it. */
public record TestCase(
    String entry, String name, List<String> tags, Values input, Expectation expectation) {
  /** Values as a test block gives them: between braces, or in a file beside the program. */
  public record Values(Notation notation, String text, boolean isFile) {}

  /** How values are written. */
  public enum Notation {
    LITERAL,
    RANDOM,
    SCRIPT
  }

  /** What a run must do. */
  public sealed interface Expectation {
    record Success() implements Expectation {}

    record Output(Values values) implements Expectation {}

    /** The results that a plainer way of running the program gives. */
    record Automatic() implements Expectation {}

    record FailedCheck(String pattern) implements Expectation {}
  }
}
