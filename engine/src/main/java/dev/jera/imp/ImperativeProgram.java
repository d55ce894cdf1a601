package dev.jera.imp;

import dev.jera.core.EntryPoint;
import dev.jera.util.Lists;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * A whole program, ready for a back end.
 *
 * @param initialiser runs once, before the first entry point. Its results are the program's
 *     globals: every procedure may read those slots, and their blocks live as long as the program.
 */
public record ImperativeProgram(
    Procedure initialiser, List<Procedure> procedures, List<EntryPoint> entryPoints) {
  public List<Slot> globals() {
    return initialiser.results();
  }

  public ImperativeProgram map(UnaryOperator<Procedure> change) {
    return new ImperativeProgram(
        change.apply(initialiser), Lists.map(procedures, change), entryPoints);
  }
}
