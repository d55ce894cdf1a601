package dev.jera.check;

import dev.jera.diagnostic.Diagnostic;
import dev.jera.diagnostic.Diagnostic.Kind;
import dev.jera.diagnostic.Rejection;
import dev.jera.diagnostic.Source;
import dev.jera.syntax.ModuleExpression;
import dev.jera.syntax.Parser;
import dev.jera.util.Lists;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedSet;
import java.util.function.Consumer;

/** Checks each imported file once, in the scope that every file starts with. */
final class FileChecker {
  private final Importer importer;
  private final Scope scope;
  private final Consumer<Diagnostic> warnings;

  /** The checked files, by normalised path. */
  final Map<String, Member.Structure> modules;

  /** The steps of all files, each after those of the files that it imports. */
  final List<Step> steps = new ArrayList<>();

  private final SequencedSet<String> unfinished = new LinkedHashSet<>();

  FileChecker(
      Importer importer,
      Scope scope,
      Map<String, Member.Structure> known,
      Consumer<Diagnostic> warnings) {
    this.importer = importer;
    this.scope = scope;
    this.modules = new HashMap<>(known);
    this.warnings = warnings;
  }

  /** Checks the file at a path, and gives its entry points. */
  List<ModuleChecker.Entry> load(String path, Source source) {
    unfinished.add(path);
    // A package's warnings are for its authors.
    boolean foreign = path.startsWith("lib/") || path.contains("/lib/");
    var checker =
        new ModuleChecker(from -> resolve(path, from), foreign ? _ -> {} : warnings, steps);
    modules.put(path, checker.file(Parser.parse(source), scope));
    unfinished.remove(path);
    return checker.entries;
  }

  private Member.Structure resolve(String importing, ModuleExpression.Import from) {
    String path = "";
    try {
      path =
          Path.of(importing)
              .resolveSibling(from.path() + ".fut")
              .normalize()
              .toString()
              .replace('\\', '/');
      if (unfinished.contains(path)) {
        List<String> chain = List.copyOf(unfinished);
        throw new Rejection(
            Kind.IMPORT,
            from.span(),
            "the imports form a cycle: "
                + String.join(" -> ", Lists.drop(chain, chain.indexOf(path)))
                + " -> "
                + path);
      }
      if (!modules.containsKey(path)) {
        load(path, importer.read(path));
      }
      return Objects.requireNonNull(modules.get(path));
    } catch (NoSuchFileException _) {
      var diagnostic =
          new Diagnostic(
              Kind.IMPORT,
              from.span(),
              "cannot import `" + from.path() + "`: there is no file `" + path + "`");
      throw new Rejection(
          from.path().endsWith(".fut") ? diagnostic.hint("leave out the `.fut`") : diagnostic);
    } catch (IOException | InvalidPathException failure) {
      throw new Rejection(
          Kind.IMPORT, from.span(), "cannot import `" + from.path() + "`: " + failure.getMessage());
    }
  }
}
