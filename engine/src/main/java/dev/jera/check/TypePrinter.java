package dev.jera.check;

import dev.jera.diagnostic.Span;
import dev.jera.syntax.Literal;
import dev.jera.typed.Definition;
import dev.jera.typed.Selector;
import dev.jera.typed.Term;
import dev.jera.typed.Type;
import dev.jera.typed.Uniqueness;
import dev.jera.util.Lists;
import java.util.List;
import java.util.Map;

/** Writes types and sizes as a program would, for messages. */
final class TypePrinter {
  private TypePrinter() {}

  /** A type in backquotes, or in words if only its sort is known. */
  static String quote(Type type) {
    return Types.shape(type) instanceof Binder.OneOf one
        ? one.overload().description
        : "`" + print(type) + "`";
  }

  static String quote(Term size) {
    return "`" + print(size) + "`";
  }

  static String print(Definition definition) {
    List<String> sizes = Lists.map(definition.sizeParameters(), size -> " [" + size + "]");
    List<String> types = Lists.map(definition.typeParameters(), type -> " '" + type);
    return "val "
        + definition.symbol()
        + String.join("", Lists.concat(sizes, types))
        + " : "
        + print(definition.type());
  }

  static String print(Type type) {
    return switch (Types.resolve(type)) {
      case Type.Scalar scalar -> scalar.primitive().toString();
      case Type.Array array -> "[" + print(array.size()) + "]" + atom(array.row());
      case Type.Product product -> product(product, Uniqueness.NONE);
      case Type.Sum sum -> constructors(sum.constructors());
      case Type.Function function -> {
        String parameter = marked(function.parameter(), function.consumed());
        if (function.name() != null) {
          parameter = "(" + function.name() + ": " + parameter + ")";
        } else if (Types.resolve(function.parameter()) instanceof Type.Function) {
          parameter = "(" + parameter + ")";
        }
        yield parameter + " -> " + marked(function.result(), function.fresh());
      }
      case Type.Named named -> named(named);
      case Type.Exists exists -> quantifier(exists) + print(exists.body());
    };
  }

  private static String quantifier(Type.Exists exists) {
    return "?" + String.join("", Lists.map(exists.sizes(), size -> "[" + size + "]")) + ".";
  }

  private static String named(Type.Named named) {
    if (named.symbol() instanceof Binder.TypeVariable variable && variable.shape != null) {
      return switch (variable.shape) {
        case Binder.OneOf one -> one.overload() == Overload.FLOAT ? "float" : "number";
        case Binder.HasFields some ->
            "{"
                + String.join(
                    ", ",
                    Lists.map(
                        some.fields().entrySet(),
                        field -> field.getKey() + ": " + print(field.getValue())))
                + ", ...}";
        case Binder.HasConstructors some -> constructors(some.constructors()) + " | ...";
      };
    }
    var text = new StringBuilder(named.symbol().name());
    named.sizes().forEach(size -> text.append(" [").append(print(size)).append(']'));
    named.types().forEach(argument -> text.append(' ').append(atom(argument)));
    return text.toString();
  }

  private static String marked(Type type, Uniqueness marks) {
    if (marks.any() && Types.resolve(type) instanceof Type.Exists exists) {
      return quantifier(exists) + marked(exists.body(), marks);
    }
    if (marks.whole()) {
      return "*" + atom(type);
    }
    return Types.resolve(type) instanceof Type.Product product
        ? product(product, marks)
        : print(type);
  }

  private static String product(Type.Product product, Uniqueness marks) {
    boolean tuple = product.isTuple();
    String fields =
        String.join(
            ", ",
            Lists.map(
                product.fields().entrySet(),
                field ->
                    (tuple ? "" : field.getKey() + ": ")
                        + marked(field.getValue(), marks.field(field.getKey()))));
    return tuple ? "(" + fields + ")" : "{" + fields + "}";
  }

  private static String constructors(Map<String, List<Type>> constructors) {
    return String.join(
        " | ",
        Lists.map(
            constructors.entrySet(),
            one ->
                "#"
                    + one.getKey()
                    + String.join("", Lists.map(one.getValue(), part -> " " + atom(part)))));
  }

  private static String atom(Type type) {
    String text = print(type);
    boolean loose = text.contains(" ") && "([{".indexOf(text.charAt(0)) < 0;
    return loose || Types.resolve(type) instanceof Type.Function ? "(" + text + ")" : text;
  }

  static String print(Term term) {
    Term size = Sizes.resolve(term);
    if (size instanceof Term.Variable variable) {
      return variable.symbol().name();
    }
    if (size instanceof Term.Scalar scalar && scalar.literal() instanceof Literal.Whole whole) {
      return whole.value().toString();
    }
    if (size instanceof Term.Select select && select.selector() instanceof Selector.Field field) {
      return atom(select.target()) + "." + field.name();
    }
    if (size instanceof Term.Apply apply) {
      List<String> arguments = Lists.map(apply.arguments(), TypePrinter::atom);
      String function = print(apply.function());
      return apply.infix()
          ? String.join(" " + function + " ", arguments)
          : function + " " + String.join(" ", arguments);
    }
    return written(size.span());
  }

  private static String atom(Term term) {
    String text = print(term);
    return text.contains(" ") ? "(" + text + ")" : text;
  }

  /** The source text of a span, on one line. */
  static String written(Span span) {
    return span.source().text().substring(span.start(), span.end()).replaceAll("\\s+", " ");
  }
}
