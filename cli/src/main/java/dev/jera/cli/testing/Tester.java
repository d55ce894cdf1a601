package dev.jera.cli.testing;

import dev.jera.cli.data.BadInput;
import dev.jera.cli.data.Data;
import dev.jera.cli.data.Invocation;
import dev.jera.cli.data.Problems;
import dev.jera.cli.testing.TestCase.Expectation;
import dev.jera.diagnostic.Diagnostic;
import dev.jera.diagnostic.Rejection;
import dev.jera.diagnostic.Span;
import dev.jera.pipeline.Compiled;
import dev.jera.pipeline.Loader;
import dev.jera.pipeline.Pipeline;
import dev.jera.pipeline.Request;
import dev.jera.runtime.Failure;
import dev.jera.util.Lists;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/**
 * Tests one file at a time on one back end.
 *
 * @param ignoreWording whether any located error will do where one is expected
 * @param excluded tags whose files and cases are left out, besides those of the back end
 * @param entries the entry points to test, or none for all
 */
public record Tester(
    Request request,
    Depth depth,
    boolean ignoreWording,
    List<String> excluded,
    List<String> entries) {
  /** How far a program is taken. */
  public enum Depth {
    CHECK,
    COMPILE,
    RUN
  }

  public Verdict test(Path path) {
    try {
      TestFile file = TestFile.read(path);
      Optional<String> tag = exclusion(file.tags());
      if (tag.isPresent()) {
        return new Verdict(Verdict.Outcome.SKIPPED, "tagged " + tag.get());
      }
      Optional<String> fault =
          file.rejection().isPresent() ? mustReject(path, file.rejection().get()) : mustRun(file);
      return fault.map(Verdict::failed).orElse(Verdict.PASSED);
    } catch (IOException | RuntimeException | Error problem) {
      return Verdict.failed(Problems.summarise(problem));
    }
  }

  private Optional<String> exclusion(List<String> tags) {
    List<String> unwanted = Lists.concat(TestFile.excludedOn(request.backend()), excluded);
    return tags.stream().filter(tag -> tag.equals("notest") || unwanted.contains(tag)).findFirst();
  }

  private Optional<String> mustReject(Path path, String pattern) {
    try {
      Pipeline.check(Loader.ofFile(path), request);
      return Optional.of("compiled, but should be refused with: " + pattern);
    } catch (Rejection rejection) {
      boolean isLocated = !rejection.diagnostic().span().equals(Span.NONE);
      return isLocated && matches(pattern, rejection.getMessage())
          ? Optional.empty()
          : wrongError(pattern, rejection);
    }
  }

  private Optional<String> mustRun(TestFile file) throws IOException {
    if (depth == Depth.CHECK) {
      return missingWarning(file, Pipeline.check(Loader.ofFile(file.path()), request));
    }
    Request tuned = file.tune(request);
    try (Compiled program = Pipeline.compile(Loader.ofFile(file.path()), tuned);
        var oracle = new Oracle(file, tuned)) {
      Optional<String> fault = missingWarning(file, program.warnings());
      for (TestCase testCase : file.cases()) {
        if (fault.isEmpty() && isWanted(testCase)) {
          fault =
              run(file, testCase, program, oracle)
                  .map(reason -> testCase.entry() + " " + testCase.name() + ": " + reason);
        }
      }
      for (String property : file.properties()) {
        if (fault.isEmpty() && isWanted(property)) {
          try (Arena arena = Arena.ofConfined()) {
            fault = new Property(program, property, arena).refute();
          }
        }
      }
      return fault;
    }
  }

  private boolean isWanted(String entry) {
    return depth == Depth.RUN && (entries.isEmpty() || entries.contains(entry));
  }

  private boolean isWanted(TestCase testCase) {
    return isWanted(testCase.entry())
        && exclusion(testCase.tags()).isEmpty()
        && !(request.isInterpreted() && testCase.tags().contains("compiled"));
  }

  private Optional<String> missingWarning(TestFile file, List<Diagnostic> warnings) {
    String all = String.join("\n", Lists.map(warnings, Diagnostic::render));
    return file.warnings().stream()
        .filter(pattern -> !matches(pattern, all))
        .findFirst()
        .map(pattern -> "expected warnings that match " + pattern + ", got: " + all);
  }

  private Optional<String> run(TestFile file, TestCase testCase, Compiled program, Oracle oracle) {
    try (Arena arena = Arena.ofConfined()) {
      List<Data> inputs = file.inputs(testCase, program, arena);
      try (var invocation = new Invocation(program, testCase.entry(), inputs)) {
        invocation.run();
        return oracle.difference(testCase, inputs, invocation.results(arena), arena);
      }
    } catch (IOException | RuntimeException problem) {
      if (testCase.expectation() instanceof Expectation.FailedCheck(String pattern)) {
        boolean isOwnFault =
            problem instanceof Failure.Check
                || (problem instanceof Failure.Exhausted && !ignoreWording);
        return isOwnFault && matches(pattern, Problems.explain(problem).orElseThrow())
            ? Optional.empty()
            : wrongError(pattern, problem);
      }
      return Optional.of(Problems.summarise(problem));
    }
  }

  private static Optional<String> wrongError(String pattern, Throwable problem) {
    return Optional.of(
        "expected an error that matches '" + pattern + "', got: " + Problems.summarise(problem));
  }

  private boolean matches(String pattern, String message) {
    try {
      return ignoreWording || Pattern.compile(pattern, Pattern.DOTALL).matcher(message).find();
    } catch (PatternSyntaxException malformed) {
      throw new BadInput(pattern + " is not a regular expression: " + malformed.getDescription());
    }
  }
}
