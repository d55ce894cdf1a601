package dev.jera.elaborate;

import dev.jera.core.CoreProgram;
import dev.jera.core.EntryPoint;
import dev.jera.typed.TypedProgram;
import dev.jera.util.Lists;
import java.util.List;
import java.util.Map;

/** The entry to elaboration. */
public final class Elaborator {
  private Elaborator() {}

  /**
   * Elaborates what the entry points reach.
   *
   * @param allowUnsafe whether {@code #[unsafe]} also drops the checks that guard memory
   * @param tuning what replaces each {@code i64} that is marked {@code #[param(name)]}, by name
   */
  public static CoreProgram run(
      TypedProgram program, boolean allowUnsafe, Map<String, Long> tuning) {
    var evaluator = new Evaluator(program, allowUnsafe, tuning);
    List<EntryPoint> entryPoints = Lists.map(program.entries(), new EntryPoints(evaluator)::define);
    var core = new CoreProgram(Linking.link(evaluator.specialiser.definitions()), entryPoints);
    return program.fickleSize().map(site -> Claims.run(core, site)).orElse(core);
  }
}
