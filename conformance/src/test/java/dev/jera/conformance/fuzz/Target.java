package dev.jera.conformance.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jera.cli.data.BadInput;
import dev.jera.cli.data.DataReader;
import dev.jera.cli.data.DataWriter;
import dev.jera.cli.data.Input;
import dev.jera.cli.server.Server;
import dev.jera.diagnostic.Diagnostic;
import dev.jera.diagnostic.Rejection;
import dev.jera.diagnostic.Source;
import dev.jera.pipeline.Loader;
import dev.jera.pipeline.Pipeline;
import dev.jera.pipeline.Profile;
import dev.jera.pipeline.Request;
import dev.jera.runtime.Settings;
import dev.jera.syntax.Parser;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.StringReader;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** What reads users' bytes. A target throws if anything comes out but a result or a diagnostic. */
public enum Target {
  PARSER {
    @Override
    void feed(byte[] bytes) {
      Parser.parse(new Source("fuzz.fut", new String(bytes, UTF_8)));
    }
  },
  CHECKER {
    @Override
    void feed(byte[] bytes) {
      Pipeline.check(Loader.ofText(new String(bytes, UTF_8), Optional.empty()), REQUEST)
          .forEach(Diagnostic::render);
    }
  },
  /** Both formats, which may be mixed in one stream. */
  VALUES {
    @Override
    void feed(byte[] bytes) throws IOException {
      try (Arena arena = Arena.ofConfined()) {
        var input = Input.ofStream("fuzz", new ByteArrayInputStream(bytes), arena);
        var writer = new DataWriter(OutputStream.nullOutputStream());
        for (var value : new DataReader(input, arena).all()) {
          writer.text(value);
          writer.binary(value);
        }
      }
    }

    @Override
    List<byte[]> seeds() {
      return latin(
          "[[1, 2], [3, 4]] -- rows\n1.5e3f32 -f64.inf true 0x1.8p1 0b101u8 \"text\" 1_000i16",
          "empty([0][3]f16) [f32.nan, 2f32]",
          "b\2\1 i16\2\0\0\0\0\0\0\0\1\0\2\0b\2\0bool\1");
    }
  },
  SERVER {
    @Override
    void feed(byte[] bytes) throws IOException {
      // The fuzzer may not name files.
      String commands = new String(bytes, UTF_8).replace("store", "shape");
      var answers = new ByteArrayOutputStream();
      new Server(
              Loader.ofText(SERVED, Optional.empty()),
              REQUEST,
              new Profile(),
              new PrintStream(answers, true, UTF_8))
          .serve(new BufferedReader(new StringReader(PREAMBLE + commands)));
      if (answers.toString(UTF_8).contains("\ninternal error: ")) {
        throw new AssertionError(answers.toString(UTF_8));
      }
    }

    @Override
    List<byte[]> seeds() {
      return latin(
          "new_array ys []i32 2 k k\nset ys k 1\nzip ps []point xs ys\nindex p ps 0\nshape ps",
          "zip ps []point xs xs\ncall first m ps\nvariant m\ndestruct m p\nproject x p x\nfree x",
          "new p point k k\nconstruct m maybe some p\nrename m n\ntype n\nfields point\nreport",
          "call bump ys xs\ninputs bump\noutput first\nvariants maybe\nelemtype []point\ntypes",
          "zip ps []point xs xs\nunzip ps a b\nset_tuning_param a 3\ntuning_params bump\nclear");
    }
  };

  private static final Request REQUEST =
      new Request(
          Request.INTERPRETER, new Settings(1, Settings.Vectors.NEVER, 1 << 24, ""), false, true);

  private static final String SERVED =
      """
      type point = {x: i32, y: i32}
      type maybe = #none | #some point
      entry seven = 7i32
      entry pair = [1i32, 2]
      entry first (ps: []point): maybe = if null ps then #none else #some ps[0]
      entry bump (xs: *[]i32) = xs with [0] = i32.i64 (#[param(a)] 5)
      """;

  private static final String PREAMBLE = "call seven k\ncall pair xs\n";

  abstract void feed(byte[] bytes) throws IOException;

  /** Valid inputs to start from: by default, the small test programs. */
  List<byte[]> seeds() throws IOException {
    try (Stream<Path> files =
        Files.walk(Path.of(System.getProperty("jera.root"), "src/test/futhark"))) {
      List<byte[]> programs = new ArrayList<>();
      for (Path file : files.filter(file -> file.toString().endsWith(".fut")).sorted().toList()) {
        programs.add(Files.readString(file).replaceAll("(?m)^--.*\n", "").getBytes(UTF_8));
      }
      return programs.stream().filter(program -> program.length < 2000).toList();
    }
  }

  /** Whether the bytes were accepted. */
  boolean accepts(byte[] bytes) throws IOException {
    try {
      feed(bytes);
      return true;
    } catch (Rejection | BadInput refusal) {
      if (refusal.getMessage().isBlank()) {
        throw new AssertionError("a refusal without a reason", refusal);
      }
      return false;
    }
  }

  private static List<byte[]> latin(String... texts) {
    return Stream.of(texts).map(text -> text.getBytes(ISO_8859_1)).toList();
  }

  static Target named(String name) {
    return valueOf(name.toUpperCase(Locale.ROOT));
  }
}
