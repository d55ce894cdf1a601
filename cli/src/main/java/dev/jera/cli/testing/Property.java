package dev.jera.cli.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jera.cli.data.BadInput;
import dev.jera.cli.data.Data;
import dev.jera.cli.data.DataWriter;
import dev.jera.cli.data.Invocation;
import dev.jera.cli.data.RandomData;
import dev.jera.core.EntryPoint;
import dev.jera.core.ValueType;
import dev.jera.pipeline.Compiled;
import dev.jera.runtime.Elements;
import dev.jera.runtime.Types;
import dev.jera.scalar.Constant;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Tests an entry point that must give {@code true} for every argument. Candidates of {@code
 * size(N)} come from the generator that {@code #[prop(gen(f))]} names, or else from the type. A
 * counterexample is made smaller by the function that {@code shrink(f)} names, or else by trying
 * smaller sizes.
 */
final class Property {
  private static final int CANDIDATES = 100;
  private static final int SHRINKS = 1000;

  private final Compiled program;
  private final EntryPoint entry;
  private final Arena arena;
  private final SplittableRandom random = new SplittableRandom(1);

  Property(Compiled program, String name, Arena arena) {
    this.program = program;
    this.entry = Invocation.entryPoint(program, name);
    this.arena = arena;
    if (!Types.identity(entry.result()).equals("bool")) {
      throw new BadInput("the property " + name + " must give a bool");
    }
  }

  /** Describes a counterexample, if there is one. */
  Optional<String> refute() throws IOException {
    long size = option("size").map(Long::parseLong).orElse(50L);
    Optional<List<Data>> found = search(size);
    if (found.isEmpty()) {
      return Optional.empty();
    }
    var text = new ByteArrayOutputStream();
    for (Data leaf : shrink(found.get(), size)) {
      new DataWriter(text).text(leaf);
    }
    return Optional.of("the property " + entry.name() + " is false for " + text.toString(UTF_8));
  }

  private Optional<List<Data>> search(long size) {
    return Stream.generate(() -> candidate(size))
        .limit(CANDIDATES)
        .filter(one -> !holds(one))
        .findFirst();
  }

  private List<Data> candidate(long size) {
    return option("gen")
        .map(
            generator ->
                call(generator, List.of(Data.of(new Constant(Primitive.I64, size)), seed())))
        .orElseGet(
            () -> Lists.flatMap(entry.parameters(), one -> generate(one.type(), List.of(), size)));
  }

  private List<Data> shrink(List<Data> counterexample, long size) {
    Optional<String> shrinker = option("shrink");
    if (shrinker.isEmpty()) {
      return LongStream.iterate(1, smaller -> smaller < size, smaller -> 2 * smaller)
          .mapToObj(this::search)
          .flatMap(Optional::stream)
          .findFirst()
          .orElse(counterexample);
    }
    for (int attempt = 0; attempt < SHRINKS; attempt++) {
      List<Data> smaller = call(shrinker.get(), Lists.concat(counterexample, List.of(seed())));
      counterexample = holds(smaller) ? counterexample : smaller;
    }
    return counterexample;
  }

  private List<Data> generate(ValueType type, List<Long> shape, long size) {
    return switch (Types.visible(type)) {
      case ValueType.Scalar(Primitive element) ->
          List.of(RandomData.of(element, shape, random, arena));
      case ValueType.Array array -> {
        long length = Types.constant(array.size(), size);
        ValueType row =
            array.row().leaves().isEmpty() ? new ValueType.Scalar(Primitive.BOOL) : array.row();
        yield generate(row, Lists.concat(shape, List.of(length)), size);
      }
      case ValueType.Product product ->
          Lists.flatMap(product.fields(), field -> generate(field.type(), shape, size));
      case ValueType.Sum(List<ValueType.Constructor> constructors) -> {
        Data tags = Data.allocate(Primitive.I32, shape, arena);
        for (long index = 0; index < tags.count(); index++) {
          Elements.set(tags.bytes(), Primitive.I32, index, random.nextInt(constructors.size()));
        }
        List<ValueType> payloads = Lists.flatMap(constructors, ValueType.Constructor::payload);
        yield Lists.concat(
            List.of(tags), Lists.flatMap(payloads, one -> generate(one, shape, size)));
      }
      case ValueType.Named named ->
          throw new BadInput("values of the abstract type " + named.name() + " need prop(gen(f))");
    };
  }

  private boolean holds(List<Data> candidate) {
    return call(entry.name(), candidate).getFirst().get(0).equals(Constant.TRUE);
  }

  private List<Data> call(String name, List<Data> arguments) {
    return Invocation.call(program, name, arguments, arena);
  }

  private Data seed() {
    return RandomData.of(Primitive.U64, List.of(), random, arena);
  }

  private Optional<String> option(String name) {
    String value = name.equals("size") ? "\\d{1,9}" : "[^()]+";
    Matcher found =
        Pattern.compile("(?m)^prop\\(.*\\b" + name + "\\((" + value + ")\\)")
            .matcher(String.join("\n", entry.attributes()));
    return found.find() ? Optional.of(found.group(1)) : Optional.empty();
  }
}
