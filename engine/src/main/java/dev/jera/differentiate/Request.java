package dev.jera.differentiate;

import dev.jera.core.Atom;
import dev.jera.core.Expression.Derivative.Mode;
import dev.jera.core.Lambda;
import dev.jera.diagnostic.Diagnostic;
import dev.jera.diagnostic.Rejection;
import dev.jera.diagnostic.Span;
import dev.jera.optimise.Algebra;
import java.util.List;

/**
 * One use of a differential operator.
 *
 * @param isOutermost whether nothing will differentiate the result again
 */
record Request(Differentiation program, Span span, boolean isOutermost) {
  /** Writes a derivative. Gives the function's results, then the tangents or adjoints. */
  List<Atom> apply(
      Mode mode, Algebra out, Lambda function, List<Atom> arguments, List<Atom> seeds) {
    return switch (mode) {
      case FORWARD -> Forward.differentiate(this, out, function, arguments, seeds);
      case REVERSE -> Reverse.differentiate(this, out, function, arguments, seeds);
    };
  }

  /** The name of the derivative of a recursive function, by the parameters at some positions. */
  String derive(String function, Mode mode, List<Integer> varied) {
    return program.derive(function, mode, varied, span);
  }

  boolean mayRegroup() {
    return isOutermost && program.isForCpu;
  }

  Rejection reject(String message) {
    return new Rejection(Diagnostic.Kind.DIFFERENTIATION, span, message);
  }
}
