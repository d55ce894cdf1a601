package dev.jera.cli.testing;

/** How a file fared, and why, in one line. */
public record Verdict(Outcome outcome, String reason) {
  public static final Verdict PASSED = new Verdict(Outcome.PASSED, "");

  /** The three counts that a run ends with. */
  public enum Outcome {
    PASSED,
    FAILED,
    SKIPPED
  }

  public static Verdict failed(String reason) {
    String line = reason.strip().replaceAll("\\s*\\R\\s*", " | ");
    return new Verdict(Outcome.FAILED, line.length() > 700 ? line.substring(0, 700) + "..." : line);
  }
}
