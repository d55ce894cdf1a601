package dev.jera.check;

import dev.jera.typed.Symbol;
import dev.jera.typed.Term;
import dev.jera.typed.Type;
import dev.jera.typed.Uniqueness;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Objects;

/**
 * What a polymorphic function's type says of its result. If the only way for it to get a value of
 * some type is to call its arguments, that value is as fresh as their results are. So {@code xs |>
 * copy} is fresh.
 *
 * @param values the aliases of each argument
 */
record Parametricity(
    Leaves leaves, Member.Value function, List<Term> arguments, List<List<Aliases>> values) {

  /** The parts of the call's result that are evidently fresh. */
  Uniqueness fresh() {
    List<Type.Function> arrows = Types.arrows(function.type());
    return arrows.size() < arguments.size()
        ? Uniqueness.NONE
        : fresh(arrows.get(arguments.size() - 1).result());
  }

  private Uniqueness fresh(Type part) {
    if (Types.unwrap(part) instanceof Type.Product product) {
      var fields = new HashMap<String, Uniqueness>();
      product.fields().forEach((name, field) -> fields.put(name, fresh(field)));
      return Uniqueness.of(fields);
    }
    if (!(Types.unwrap(part) instanceof Type.Named(Symbol parameter, _, _))
        || !function.typeParameters().contains(parameter)) {
      return Uniqueness.NONE;
    }
    List<Type.Function> arrows = Types.arrows(function.type()).subList(0, arguments.size());
    var sources = new ArrayList<Uniqueness>();
    for (int i = 0; i < arguments.size(); i++) {
      findSources(
          parameter, arrows.get(i).parameter(), arguments.get(i).type(), values.get(i), sources);
    }
    // Two parts of the result could come from one call.
    return occurrences(parameter, arrows.getLast().result()) == 1
        ? sources.stream().reduce(Uniqueness::and).orElse(Uniqueness.NONE)
        : Uniqueness.NONE;
  }

  /** Adds how fresh each value of the parameter's type is that an argument can give. */
  private void findSources(
      Symbol parameter, Type declared, Type given, List<Aliases> value, List<Uniqueness> sources) {
    if (Types.unwrap(declared) instanceof Type.Product product) {
      var fields = ((Type.Product) Types.unwrap(given)).fields();
      product
          .fields()
          .forEach(
              (name, field) ->
                  findSources(
                      parameter,
                      field,
                      Objects.requireNonNull(fields.get(name)),
                      leaves.field(value, given, name),
                      sources));
    } else if (occurrences(parameter, declared) > 0) {
      List<Type.Function> arrows = Types.arrows(declared);
      boolean makes =
          !arrows.isEmpty()
              && occurrences(parameter, declared) == 1
              && is(parameter, arrows.getLast().result());
      sources.add(makes ? value.getFirst().freshAfter(arrows.size(), given) : Uniqueness.NONE);
    }
  }

  private static int occurrences(Symbol parameter, Type type) {
    List<Type> parts =
        switch (Types.resolve(type)) {
          case Type.Function function -> List.of(function.parameter(), function.result());
          case Type.Named named -> named.types();
          default -> Types.parts(type);
        };
    return is(parameter, type)
        ? 1
        : parts.stream().mapToInt(part -> occurrences(parameter, part)).sum();
  }

  private static boolean is(Symbol parameter, Type type) {
    return Types.unwrap(type) instanceof Type.Named named && named.symbol().equals(parameter);
  }
}
