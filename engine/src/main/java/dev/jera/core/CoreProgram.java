package dev.jera.core;

import dev.jera.util.Lists;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * A whole program.
 *
 * @param definitions under distinct names, callees before callers except where calls form a cycle
 */
public record CoreProgram(List<Definition> definitions, List<EntryPoint> entryPoints) {
  /** A new table of the definitions. */
  public Map<String, Definition> byName() {
    var table = new HashMap<String, Definition>();
    definitions.forEach(definition -> table.put(definition.name(), definition));
    return table;
  }

  public CoreProgram map(UnaryOperator<Definition> change) {
    return new CoreProgram(Lists.map(definitions, change), entryPoints);
  }
}
