package dev.jera.cli.server;

import dev.jera.cli.data.BadInput;
import dev.jera.cli.data.Data;
import dev.jera.cli.data.DataReader;
import dev.jera.cli.data.DataWriter;
import dev.jera.cli.data.Input;
import dev.jera.cli.data.Invocation;
import dev.jera.cli.data.Json;
import dev.jera.cli.data.Problems;
import dev.jera.cli.data.Typed;
import dev.jera.core.EntryPoint;
import dev.jera.core.ValueType;
import dev.jera.core.ValueType.Leaf;
import dev.jera.pipeline.Compiled;
import dev.jera.pipeline.Loader;
import dev.jera.pipeline.Pipeline;
import dev.jera.pipeline.Profile;
import dev.jera.pipeline.Request;
import dev.jera.runtime.Value;
import dev.jera.util.Lists;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** Answers commands until its input ends. */
public final class Server {
  private final Loader loader;
  private final Profile profile;
  private final PrintStream out;
  private final Catalogue catalogue;
  private final Variables variables;
  private Request request;
  private Compiled program;

  public Server(Loader loader, Request request, Profile profile, PrintStream out) {
    this.loader = loader;
    this.request = request;
    this.program = Pipeline.compile(loader, request);
    this.profile = profile;
    this.out = out;
    this.catalogue = new Catalogue(program.entryPoints());
    this.variables = new Variables(() -> program.executable());
  }

  public void serve(BufferedReader commands) throws IOException {
    try (variables) {
      out.println("%%% OK");
      for (String line = commands.readLine(); line != null; line = commands.readLine()) {
        var words = new Words(line);
        try (Arena arena = Arena.ofConfined()) {
          if (!words.isEmpty()) {
            execute(words.next(), words, arena);
          }
        } catch (IOException | RuntimeException | OutOfMemoryError problem) {
          out.println("%%% FAILURE");
          out.println(Problems.explain(problem).orElseGet(() -> Problems.summarise(problem)));
        }
        out.println("%%% OK");
      }
    } finally {
      program.close();
    }
  }

  /** Tuning parameters are constants in the code, so the program is compiled again. */
  private void tune(String name, Words words) {
    Request tuned = request.tuned(Map.of(name, words.numbers(1).getFirst()));
    Compiled old = program;
    program = Pipeline.compile(loader, tuned);
    request = tuned;
    old.close();
  }

  private void execute(String command, Words words, Arena arena) throws IOException {
    var structures = new Structures(catalogue, variables, words, arena);
    switch (command) {
      case "call" -> call(entry(words.next()), words);
      case "restore" -> restore(path(words), words, arena);
      case "store" -> store(path(words), words.rest(), arena);
      case "free" -> words.rest().forEach(variables::free);
      case "rename" -> variables.rename(words.next(), words.last());
      case "clear" -> profile.clear();
      case "pause_profiling" -> profile.pause(true);
      case "unpause_profiling" -> profile.pause(false);
      case "set_tuning_param" -> tune(words.next(), words);
      case "new_array" -> structures.newArray();
      case "set" -> structures.set();
      case "index" -> structures.index();
      case "zip" -> structures.join("array");
      case "unzip" -> structures.unzip();
      case "new" -> structures.join("record");
      case "project" -> structures.project();
      case "construct" -> structures.construct();
      case "destruct" -> structures.destruct();
      case "shape" -> structures.shape().forEach(out::println);
      case "variant" -> out.println(structures.variant());
      default -> query(command, words).forEach(out::println);
    }
  }

  /** The commands that only describe the program. */
  private List<String> query(String command, Words words) {
    return switch (command) {
      case "types" -> catalogue.names();
      case "entry_points" -> Lists.map(program.entryPoints(), EntryPoint::name);
      case "inputs" ->
          Lists.map(
              entry(words.last()).parameters(),
              input -> (input.consumed() ? "*" : "") + Catalogue.name(input.type()));
      case "output" -> List.of(output(entry(words.last()).result()));
      case "attributes" -> entry(words.last()).attributes();
      case "type" -> List.of(Catalogue.name(variables.get(words.last()).type()));
      case "kind" -> List.of(Catalogue.kind(catalogue.find(words.last())));
      case "rank" -> List.of("" + Catalogue.rank(catalogue.find(words.last())));
      case "elemtype" -> {
        ValueType type = catalogue.find(words.last());
        Catalogue.require(type, "array");
        yield List.of(Catalogue.name(Catalogue.element(type)));
      }
      case "fields" ->
          Lists.map(
              Catalogue.fields(catalogue.find(words.last())),
              field -> field.name() + " " + Catalogue.name(field.type()));
      case "variants" ->
          Lists.flatMap(
              Catalogue.constructors(catalogue.find(words.last())),
              variant ->
                  Lists.concat(
                      List.of(variant.name()),
                      Lists.map(variant.payload(), type -> "- " + Catalogue.name(type))));
      case "tuning_params" -> {
        entry(words.last());
        yield Lists.map(request.tuning().keySet(), name -> name + " user");
      }
      case "tuning_param_class" -> {
        String name = words.last();
        if (!request.tuning().containsKey(name)) {
          throw new BadInput("no tuning parameter " + name + " has been set");
        }
        yield List.of("user");
      }
      case "report" -> List.of(report());
      default -> throw new BadInput("there is no command " + command);
    };
  }

  /** A result's arrays never alias an argument that can still be used. */
  private static String output(ValueType type) {
    return (type.leaves().stream().anyMatch(leaf -> leaf.rank() > 0) ? "*" : "")
        + Catalogue.name(type);
  }

  private EntryPoint entry(String name) {
    return Invocation.entryPoint(program, name);
  }

  private static Path path(Words words) {
    try {
      return Path.of(words.next());
    } catch (InvalidPathException invalid) {
      throw new BadInput("not a file's name: " + invalid.getReason());
    }
  }

  private void call(EntryPoint entry, Words words) {
    String output = words.next();
    variables.requireFresh(List.of(output));
    List<String> inputs = words.exactly(entry.parameters().size());
    var arguments = new ArrayList<Value>();
    var consumed = new ArrayList<String>();
    Lists.pairwise(
        inputs,
        entry.parameters(),
        (name, parameter) -> {
          arguments.addAll(variables.get(name, parameter.type()).leaves());
          if (parameter.consumed()) {
            consumed.add(name);
          }
        });
    if (consumed.stream().anyMatch(name -> Collections.frequency(inputs, name) > 1)) {
      throw new BadInput("a variable that is consumed cannot be passed twice");
    }
    List<Value> results = List.of();
    try {
      long start = System.nanoTime();
      results = program.executable().call(entry, arguments);
      out.println("runtime: " + (System.nanoTime() - start) / 1000);
      variables.adopt(output, new Typed<>(entry.result(), results));
    } finally {
      for (String name : consumed) {
        variables.consume(name, results);
      }
    }
  }

  private void restore(Path file, Words words, Arena arena) throws IOException {
    var names = new ArrayList<String>();
    var types = new ArrayList<ValueType>();
    while (!words.isEmpty()) {
      names.add(words.next());
      types.add(catalogue.find(words.next()));
    }
    List<Leaf> leaves = Lists.flatMap(types, ValueType::leaves);
    List<Data> values = new DataReader(Input.ofFile(file, arena), arena).all(leaves);
    if (!Lists.map(values, Data::leaf).equals(leaves)) {
      throw new BadInput(
          "%s holds %s, not %s"
              .formatted(file, Lists.map(values, Data::type), Lists.map(types, Catalogue::name)));
    }
    variables.define(names, Typed.split(types, values));
  }

  private void store(Path file, List<String> names, Arena arena) throws IOException {
    List<Data> leaves = Lists.flatMap(names, name -> variables.view(name, arena).leaves());
    try (OutputStream stream = Files.newOutputStream(file)) {
      var writer = new DataWriter(stream);
      for (Data leaf : leaves) {
        writer.binary(leaf);
      }
    }
  }

  private String report() {
    var events = new ArrayList<Object>();
    for (Profile.Kernel kernel : profile.kernels()) {
      Map<String, Object> event =
          Json.object("name", kernel.name(), "duration", kernel.total().toNanos() / 1e3);
      event.put("provenance", kernel.span().toString());
      event.put("details", Map.of("launches", kernel.launches()));
      events.add(event);
    }
    profile.clear();
    return Json.write(Json.object("memory", Map.of(), "events", events));
  }
}
