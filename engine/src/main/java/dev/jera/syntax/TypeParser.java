package dev.jera.syntax;

import dev.jera.diagnostic.Span;
import dev.jera.syntax.Token.Kind;
import dev.jera.syntax.TypeExpression.Argument;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Parses types and type parameters. */
final class TypeParser {
  private final Tokens in;
  private final Supplier<Expression> sizes;

  TypeParser(Tokens in, Supplier<Expression> sizes) {
    this.in = in;
    this.sizes = sizes;
  }

  TypeExpression type() {
    Span start = in.here();
    if (in.accept("?")) {
      List<TypeParameter.OfSize> bound = sizeParameters();
      if (bound.isEmpty()) {
        throw in.expected("a size, such as `[n]`");
      }
      in.expect(".");
      TypeExpression body = type();
      return new TypeExpression.Existential(in.from(start), bound, body);
    }
    String name = null;
    TypeExpression left;
    if (in.at("(") && in.peek(1).kind() == Kind.NAME && in.peek(2).is(":")) {
      Token opener = in.next();
      name = in.name();
      in.next();
      left = type();
      in.close(")", opener);
      in.expect("->");
    } else {
      left = term();
      if (!in.accept("->")) {
        return left;
      }
    }
    TypeExpression result = type();
    return new TypeExpression.Arrow(in.from(start), name, left, result);
  }

  /** A type that stops at an arrow. */
  TypeExpression term() {
    Span start = in.here();
    if (in.accept("*")) {
      TypeExpression type = term();
      return new TypeExpression.Unique(in.from(start), type);
    }
    if (in.at("[")) {
      Expression size = size();
      TypeExpression element = term();
      return new TypeExpression.Array(in.from(start), size, element);
    }
    if (in.at(Kind.CONSTRUCTOR)) {
      List<TypeExpression.Constructor> constructors = new ArrayList<>();
      do {
        constructors.add(constructor());
      } while (in.accept("|"));
      return new TypeExpression.Sum(in.from(start), constructors);
    }
    return in.at(Kind.NAME) ? application() : atom();
  }

  List<TypeParameter> parameters() {
    List<TypeParameter> parameters = new ArrayList<>();
    while (atParameter(0)) {
      if (in.at("[")) {
        parameters.addAll(sizeParameters());
      } else {
        Token mark = in.next();
        Lifting lifting =
            mark.is("'^") ? Lifting.LIFTED : mark.is("'~") ? Lifting.SIZE_LIFTED : Lifting.UNLIFTED;
        String name = in.name();
        parameters.add(new TypeParameter.OfType(in.from(mark.span()), name, lifting));
      }
    }
    return parameters;
  }

  boolean atParameter(int ahead) {
    Token token = in.peek(ahead);
    return token.is("[") || token.is("'") || token.is("'~") || token.is("'^");
  }

  List<TypeParameter.OfSize> sizeParameters() {
    List<TypeParameter.OfSize> parameters = new ArrayList<>();
    while (in.at("[")) {
      Token opener = in.next();
      String name = in.name();
      in.close("]", opener);
      parameters.add(new TypeParameter.OfSize(in.from(opener.span()), name));
    }
    return parameters;
  }

  private TypeExpression application() {
    QualifiedName name = in.qualifiedName();
    List<Argument> arguments = new ArrayList<>();
    while (in.at("[") || atAtom()) {
      Span start = in.here();
      if (in.at("[")) {
        Expression size = size();
        arguments.add(new TypeExpression.SizeArgument(in.from(start), size));
      } else {
        TypeExpression type = atom();
        arguments.add(new TypeExpression.TypeArgument(in.from(start), type));
      }
    }
    return new TypeExpression.Named(in.from(name.span()), name, arguments);
  }

  private TypeExpression.Constructor constructor() {
    Span start = in.here();
    String name = in.expect(Kind.CONSTRUCTOR, "a constructor, such as `#none`");
    List<TypeExpression> payload = new ArrayList<>();
    while (in.at("[") || atAtom()) {
      payload.add(in.at("[") ? term() : atom());
    }
    return new TypeExpression.Constructor(in.from(start), name, payload);
  }

  private boolean atAtom() {
    return in.at(Kind.NAME) || in.at("(") || in.at("{");
  }

  private TypeExpression atom() {
    Span start = in.here();
    if (in.at("(")) {
      List<TypeExpression> elements = in.bracketed("(", ")", this::type);
      return elements.size() == 1
          ? elements.getFirst()
          : new TypeExpression.Tuple(in.from(start), elements);
    }
    if (in.at("{")) {
      List<TypeExpression.Field> fields = in.bracketed("{", "}", this::field);
      return new TypeExpression.Fields(in.from(start), fields);
    }
    if (!in.at(Kind.NAME)) {
      throw in.expected("a type");
    }
    QualifiedName name = in.qualifiedName();
    return new TypeExpression.Named(name.span(), name, List.of());
  }

  private TypeExpression.Field field() {
    Span span = in.here();
    String name = in.fieldName();
    in.expect(":");
    return new TypeExpression.Field(span, name, type());
  }

  private @Nullable Expression size() {
    Token opener = in.next();
    Expression size = in.at("]") ? null : sizes.get();
    in.close("]", opener);
    return size;
  }
}
