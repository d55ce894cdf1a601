package dev.jera.cli.testing;

import dev.jera.cli.data.BadInput;
import dev.jera.cli.data.Data;
import dev.jera.cli.data.DataReader;
import dev.jera.cli.data.Input;
import dev.jera.cli.data.Invocation;
import dev.jera.cli.data.Typed;
import dev.jera.core.EntryPoint;
import dev.jera.core.ValueType;
import dev.jera.core.ValueType.Leaf;
import dev.jera.pipeline.Compiled;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates the FutharkScript of a {@code script input} as it reads it: calls of entry points,
 * {@code let}, literals, tuples, records, arrays, indexing, {@code $loaddata} and {@code
 * $loadbytes}. A call takes the leaves of all its arguments, so a tuple may stand for several.
 */
final class Script {
  private static final String NAME = "(?!(?:let|in|true|false|empty)\\b)[\\p{L}_][\\p{L}\\w']*";
  private static final String LITERAL =
      "\"[^\"]*\"|true\\b|false\\b|empty\\([^)]*\\)|-?f\\d\\d\\.(?:inf|nan)|-?\\d(?:[eE][-+]|[\\w.])*";
  private static final String STRING = "\"([^\"]*)\"";

  private final Tokens tokens;
  private final Path file;
  private final Compiled program;
  private final Arena arena;
  private Map<String, Typed<Data>> variables = Map.of();

  /** The type of a number without a suffix, where a parameter asks for one. */
  private @Nullable Primitive assumed;

  Script(String text, Path file, Compiled program, Arena arena) {
    this.tokens = new Tokens("the script", text);
    this.file = file;
    this.program = program;
    this.arena = arena;
  }

  List<Data> run() throws IOException {
    Typed<Data> value = expression();
    if (!tokens.atEnd()) {
      throw tokens.expected("its end");
    }
    return value.leaves();
  }

  private Typed<Data> expression() throws IOException {
    if (tokens.accept("let\\b")) {
      return let();
    }
    if (tokens.accept("\\$loaddata\\b")) {
      List<Data> values = new DataReader(Input.ofFile(fileName(), arena), arena).all();
      return tuple(Lists.map(values, Typed::of));
    }
    if (tokens.accept("\\$loadbytes\\b")) {
      MemorySegment bytes = MemorySegment.ofArray(Files.readAllBytes(fileName()));
      return Typed.of(new Data(Primitive.U8, List.of(bytes.byteSize()), bytes));
    }
    return atom(true);
  }

  private Path fileName() {
    return file.resolveSibling(tokens.expect(STRING, "a file's name in quotes"));
  }

  private Typed<Data> let() throws IOException {
    List<String> names = List.of(tokens.expect("\\(?([^=()]+)\\)?\\s*=", "names").split(","));
    Typed<Data> value = expression();
    List<Typed<Data>> parts =
        names.size() == 1 ? List.of(value) : List.copyOf(value.fields().values());
    if (parts.size() != names.size()) {
      throw new BadInput("the script binds " + names.size() + " names to " + parts.size());
    }
    Map<String, Typed<Data>> outer = variables;
    variables = new HashMap<>(outer);
    Lists.pairwise(names, parts, (name, part) -> variables.put(name.strip(), part));
    tokens.expect("in\\b|(?=let\\b)", "'in'");
    Typed<Data> result = expression();
    variables = outer;
    return result;
  }

  private Typed<Data> atom(boolean takesArguments) throws IOException {
    Typed<Data> value = primary(takesArguments);
    while (true) {
      if (tokens.accept("\\.")) {
        value = value.field(tokens.expect("\\w+", "a field"));
      } else if (tokens.accept("(?<!\\s)\\[")) {
        for (Typed<Data> index : sequence("]")) {
          long row = index.leaves().getFirst().get(0).bits();
          value = new Typed<>(value.rowType(), Lists.map(value.leaves(), leaf -> leaf.row(row)));
        }
      } else {
        return value;
      }
    }
  }

  private Typed<Data> primary(boolean takesArguments) throws IOException {
    Optional<String> literal = tokens.take(LITERAL).or(this::plainArray);
    if (literal.isPresent()) {
      return Typed.of(
          new DataReader(Input.ofText("the script", literal.get()), arena).next(assumed));
    }

    if (tokens.accept("\\(")) {
      return tuple(sequence(")"));
    }
    if (tokens.accept("\\[")) {
      return array(sequence("]"));
    }
    if (tokens.accept("\\{")) {
      return record();
    }
    String name = tokens.expect(NAME, "an expression");
    Typed<Data> variable = variables.get(name);
    return variable != null ? variable : call(name, takesArguments);
  }

  /** An array of numbers, of which only the first needs a suffix. */
  private Optional<String> plainArray() {
    return tokens.take("\\[\\s*-?\\d[^\\[\\]()a-dg-hj-tv-z]*]");
  }

  private Typed<Data> call(String name, boolean takesArguments) throws IOException {
    EntryPoint entry = Invocation.entryPoint(program, name);
    List<Leaf> wanted = entry.parameterLeaves();
    var arguments = new ArrayList<Data>();
    while (takesArguments && !tokens.accept("(?=[)\\]},]|(?:in|let)\\b|\\z)")) {
      assumed = arguments.size() < wanted.size() ? wanted.get(arguments.size()).primitive() : null;
      arguments.addAll(atom(false).leaves());
    }
    assumed = null;
    List<Data> results = Invocation.call(program, name, arguments, arena);
    return new Typed<>(entry.result(), results);
  }

  private List<Typed<Data>> sequence(String closer) throws IOException {
    var items = new ArrayList<Typed<Data>>();
    while (!tokens.accept(Pattern.quote(closer))) {
      if (!items.isEmpty()) {
        tokens.expect(",", "',' or '" + closer + "'");
      }
      items.add(expression());
    }
    return items;
  }

  private Typed<Data> record() throws IOException {
    var fields = new TreeMap<String, Typed<Data>>();
    while (!tokens.accept("}")) {
      fields.put(tokens.expect(",?\\s*(\\w+)\\s*=", "a field"), expression());
    }
    return product(List.copyOf(fields.keySet()), List.copyOf(fields.values()));
  }

  private static Typed<Data> tuple(List<Typed<Data>> items) {
    return items.size() == 1
        ? items.getFirst()
        : product(Lists.tabulate(items.size(), Integer::toString), items);
  }

  private static Typed<Data> product(List<String> names, List<Typed<Data>> items) {
    return new Typed<>(
        new ValueType.Product(
            Lists.zip(names, items, (name, item) -> new ValueType.Field(name, item.type()))),
        Lists.flatMap(items, Typed::leaves));
  }

  private Typed<Data> array(List<Typed<Data>> rows) {
    if (rows.stream().map(row -> row.type().leaves()).distinct().count() != 1) {
      throw new BadInput("an array in a script needs one element or more, all of one type");
    }
    return new Typed<>(
        new ValueType.Array("", rows.getFirst().type()),
        Lists.tabulate(
            rows.getFirst().leaves().size(),
            leaf -> Data.stack(Lists.map(rows, row -> row.leaves().get(leaf)), arena)));
  }
}
