package dev.jera.elaborate;

import dev.jera.core.CoreProgram;
import dev.jera.core.EntryPoint;
import dev.jera.typed.TypedProgram;
import dev.jera.util.Lists;
import java.util.List;

/** The entry to elaboration. */
public final class Elaborator {
  private Elaborator() {}

  /**
   * Elaborates what the entry points reach.
   *
   * @param allowUnsafe whether {@code #[unsafe]} also drops the checks that guard memory
   */
  public static CoreProgram run(TypedProgram program, boolean allowUnsafe) {
    var evaluator = new Evaluator(program.definitions(), allowUnsafe);
    List<EntryPoint> entryPoints = Lists.map(program.entries(), new EntryPoints(evaluator)::define);
    return new CoreProgram(Linking.link(evaluator.specialiser.definitions()), entryPoints);
  }
}
