package dev.jera.check;

import dev.jera.diagnostic.Source;
import dev.jera.syntax.Declaration;
import dev.jera.syntax.Parser;
import dev.jera.typed.Symbol;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.NoSuchFileException;
import java.util.Map;
import java.util.Objects;

/**
 * What every program starts with, checked once.
 *
 * @param files the prelude's files, which a program may import as {@code "/prelude/math"}
 */
record Prelude(
    Scope scope, Map<String, Member.Structure> files, ModuleLinker.Environment environment) {
  static final Prelude SHARED = load();

  private static Prelude load() {
    try {
      var base = new Scope(null, Builtins.structure());
      base.own().terms().put("intrinsics", intrinsics(base));
      var files = new FileChecker(Prelude::read, base, Map.of(), _ -> {});
      String path = "/prelude/prelude.fut";
      files.load(path, read(path));
      return new Prelude(
          new Scope(base, Objects.requireNonNull(files.modules.get(path))),
          files.modules,
          ModuleLinker.run(files.steps, null));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private static Member.Structure intrinsics(Scope base) throws IOException {
    var declaration =
        (Declaration.ModuleTypeBinding) Parser.parse(read("/prelude/intrinsics.fut")).getFirst();
    var intrinsics =
        (Member.Structure)
            new SignatureChecker(Symbol.Kind.INTRINSIC, _ -> {})
                .check(declaration.body(), "", base)
                .module();
    intrinsics.include(base.own());
    return intrinsics;
  }

  private static Source read(String path) throws IOException {
    try (InputStream stream = Prelude.class.getResourceAsStream("/dev/jera" + path)) {
      if (stream == null) {
        throw new NoSuchFileException(path);
      }
      return Source.builtIn(path, new String(stream.readAllBytes(), StandardCharsets.UTF_8));
    }
  }
}
