package dev.jera.check;

import dev.jera.diagnostic.Diagnostic;
import dev.jera.diagnostic.Source;
import dev.jera.typed.Definition;
import dev.jera.typed.TypedProgram;
import dev.jera.util.Lists;
import java.util.List;
import java.util.function.Consumer;

/** The way into type checking. It may be used from many threads at once. */
public final class Checker {
  private Checker() {}

  /**
   * Parses and checks a file and all that it imports.
   *
   * @throws Rejection for the first error
   */
  public static TypedProgram check(Source root, Importer importer, Consumer<Diagnostic> warnings) {
    Prelude prelude = Prelude.SHARED;
    var files = new FileChecker(importer, prelude.scope(), prelude.files(), warnings);
    String name = root.name().substring(root.name().replace('\\', '/').lastIndexOf('/') + 1);
    List<ModuleChecker.Entry> declared = files.load(name.endsWith(".fut") ? name : "", root);
    var linker = new ModuleLinker(ModuleLinker.run(files.steps, prelude.environment()));
    List<TypedProgram.Entry> entries = Lists.map(declared, new Entries(linker)::describe);
    List<Definition> definitions = linker.definitions();
    return new TypedProgram(definitions, entries, linker.fickleSize());
  }

  /** The type of each definition, one to a line. */
  public static String summary(TypedProgram program) {
    return String.join(
        "", Lists.map(program.definitions(), definition -> TypePrinter.print(definition) + "\n"));
  }
}
