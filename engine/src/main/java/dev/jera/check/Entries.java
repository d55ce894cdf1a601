package dev.jera.check;

import dev.jera.core.EntryPoint;
import dev.jera.core.ValueType;
import dev.jera.diagnostic.Diagnostic;
import dev.jera.diagnostic.Diagnostic.Kind;
import dev.jera.diagnostic.Rejection;
import dev.jera.diagnostic.Span;
import dev.jera.scalar.Primitive;
import dev.jera.syntax.Pattern;
import dev.jera.syntax.TypeExpression;
import dev.jera.typed.Symbol;
import dev.jera.typed.Term;
import dev.jera.typed.Type;
import dev.jera.typed.TypedProgram;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Checks the rules for entry points, and describes their types under the names written. */
final class Entries {
  private final ModuleLinker linker;

  /** The abstract types met so far, by name. Different ones may have the same. */
  private final Map<String, List<Symbol>> abstractTypes = new HashMap<>();

  Entries(ModuleLinker linker) {
    this.linker = linker;
  }

  TypedProgram.Entry describe(ModuleChecker.Entry entry) {
    var written = entry.declaration().definition();
    List<Type.Function> arrows = Types.arrows(entry.value().type());
    Type result = arrows.isEmpty() ? entry.value().type() : arrows.getLast().result();
    check(entry.value(), Lists.map(arrows, Type.Function::parameter), result);
    var parameters = new ArrayList<EntryPoint.Parameter>();
    TypeExpression rest = written.result();
    for (Type.Function arrow : arrows) {
      int position = parameters.size();
      String name = null;
      ValueType type;
      if (position < written.parameters().size()) {
        name = name(written.parameters().get(position));
        type = valueType(arrow.parameter(), written.parameters().get(position));
      } else {
        var declared = rest instanceof TypeExpression.Arrow it ? it : null;
        name = declared == null ? null : declared.name();
        type = valueType(arrow.parameter(), declared == null ? null : declared.parameter());
        rest = declared == null ? null : declared.result();
      }
      parameters.add(
          new EntryPoint.Parameter(
              name == null ? "argument" + (position + 1) : name, type, arrow.consumed().any()));
    }
    return new TypedProgram.Entry(
        written.name(),
        entry.declaration().documentation(),
        linker.reach(entry.value().symbol()),
        parameters,
        valueType(result, rest));
  }

  private static void check(Member.Value entry, List<Type> parameters, Type result) {
    Span span = entry.symbol().span();
    String subject = "the entry point `" + entry.symbol() + "` ";

    if (!entry.typeParameters().isEmpty()) {
      throw new Rejection(
          new Diagnostic(
                  Kind.TYPE,
                  span,
                  subject
                      + "cannot be polymorphic, but its type is "
                      + TypePrinter.quote(entry.type()))
              .note(entry.typeParameters().getFirst().span(), "write which type this is"));
    }
    for (Type type : Lists.concat(parameters, List.of(result))) {
      if (Types.isFunctional(type)) {
        throw new Rejection(
            Kind.TYPE,
            span,
            subject
                + "cannot take or give functions, which "
                + TypePrinter.quote(type)
                + " may hold");
      }
    }
    for (Symbol size : entry.sizeParameters()) {
      if (parameters.stream().noneMatch(type -> Types.witnesses(type, size))) {
        throw new Rejection(
            new Diagnostic(
                    Kind.SIZE,
                    span,
                    subject
                        + "has the size parameter `"
                        + size
                        + "`, which is not a dimension of any argument")
                .note(size.span(), "`" + size + "` comes from here")
                .hint("make it an ordinary parameter, of type `i64`"));
      }
    }
  }

  private static @Nullable String name(Pattern pattern) {
    if (pattern instanceof Pattern.Ascription ascription) {
      return name(ascription.pattern());
    }
    return pattern instanceof Pattern.Variable variable ? variable.name() : null;
  }

  /** The type of a value, given the type or the pattern that is written for it, if any. */
  private ValueType valueType(Type type, @Nullable Object written) {
    if (written instanceof Pattern.Ascription ascription) {
      return valueType(type, ascription.type());
    }
    if (written instanceof TypeExpression.Unique unique) {
      return valueType(type, unique.type());
    }
    if (written instanceof TypeExpression.Existential existential) {
      return valueType(type, existential.type());
    }
    Type inner = Types.unwrap(type);
    String name =
        written instanceof TypeExpression.Named named ? TypePrinter.written(named.span()) : null;
    ValueType structure =
        switch (inner) {
          case Type.Scalar scalar -> new ValueType.Scalar(scalar.primitive());
          case Type.Array array ->
              new ValueType.Array(
                  size(array.size()),
                  valueType(
                      array.row(),
                      written instanceof TypeExpression.Array it ? it.element() : null));
          case Type.Product product -> {
            Map<String, Object> parts = fields(written);
            yield new ValueType.Product(
                Lists.map(
                    product.fields().entrySet(),
                    field ->
                        new ValueType.Field(
                            field.getKey(),
                            valueType(field.getValue(), parts.get(field.getKey())))));
          }
          case Type.Sum sum ->
              new ValueType.Sum(
                  Lists.map(
                      sum.constructors().entrySet(),
                      one ->
                          new ValueType.Constructor(
                              one.getKey(),
                              Lists.map(one.getValue(), part -> valueType(part, null)))));
          case Type.Named named when named.symbol().kind() == Symbol.Kind.GLOBAL ->
              new ValueType.Named(abstractName(named), true, valueType(linker.reveal(named), null));
          case Type.Named _, Type.Function _, Type.Exists _ ->
              throw new Rejection(
                  Kind.TYPE,
                  Span.NONE,
                  "a value of type " + TypePrinter.quote(inner) + " cannot cross an entry point");
        };
    boolean plain =
        name == null
            || Primitive.named(name).isPresent()
            || (structure instanceof ValueType.Named named && named.name().equals(name));
    return plain ? structure : new ValueType.Named(Objects.requireNonNull(name), false, structure);
  }

  /** A size as a program could write it, or nothing if the checker made it up. */
  private static String size(Term size) {
    return FreeSymbols.of(size).stream().anyMatch(Variables::isInvented)
        ? ""
        : TypePrinter.print(size);
  }

  /** The same for every use of an abstract type, whatever its sizes and however it is spelt. */
  private String abstractName(Type.Named type) {
    Symbol symbol = type.symbol();
    List<Symbol> namesakes = abstractTypes.computeIfAbsent(symbol.name(), _ -> new ArrayList<>());
    if (!namesakes.contains(symbol)) {
      namesakes.add(symbol);
    }
    Term anonymous = Sizes.of(new Symbol("", Symbol.Kind.LOCAL, Span.NONE));
    return TypePrinter.print(Types.mapSizes(type, _ -> anonymous))
        + "'".repeat(namesakes.indexOf(symbol));
  }

  /** What is written for each field of a record. */
  private static Map<String, Object> fields(@Nullable Object written) {
    var fields = new HashMap<String, Object>();
    switch (written) {
      case TypeExpression.Tuple tuple ->
          tuple.elements().forEach(part -> fields.put(Integer.toString(fields.size()), part));
      case TypeExpression.Fields record ->
          record.fields().forEach(field -> fields.put(field.name(), field.type()));
      case Pattern.Tuple tuple ->
          tuple.elements().forEach(part -> fields.put(Integer.toString(fields.size()), part));
      case Pattern.Fields record ->
          record.fields().forEach(field -> fields.put(field.name(), field.pattern()));
      case null, default -> {}
    }
    return fields;
  }
}
