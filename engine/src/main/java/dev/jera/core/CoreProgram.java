package dev.jera.core;

import dev.jera.util.Lists;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * A whole program.
 *
 * @param definitions under distinct names, callees before callers except where calls form a cycle
 */
public record CoreProgram(List<Definition> definitions, List<EntryPoint> entryPoints) {
  public CoreProgram map(UnaryOperator<Definition> change) {
    return new CoreProgram(Lists.map(definitions, change), entryPoints);
  }
}
