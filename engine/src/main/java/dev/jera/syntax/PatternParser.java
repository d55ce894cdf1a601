package dev.jera.syntax;

import dev.jera.diagnostic.Span;
import dev.jera.syntax.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Parses patterns. */
final class PatternParser {
  private final Tokens in;
  private final TypeParser types;

  PatternParser(Tokens in, TypeParser types) {
    this.in = in;
    this.types = types;
  }

  Pattern pattern() {
    return pattern(types::type);
  }

  /** A pattern that an arrow follows. */
  Pattern casePattern() {
    return pattern(types::term);
  }

  List<Pattern> parameters() {
    List<Pattern> parameters = new ArrayList<>();
    while (atParameter(0)) {
      parameters.add(atom());
    }
    return parameters;
  }

  boolean atParameter(int ahead) {
    Token token = in.peek(ahead);
    return switch (token.kind()) {
      case NAME, LITERAL, CONSTRUCTOR -> true;
      case RESERVED -> token.is("(") || token.is("{") || token.is("_");
      case OPERATOR, STRING, END -> false;
    };
  }

  private Pattern pattern(Supplier<TypeExpression> annotation) {
    in.attributes();
    Span start = in.here();
    Pattern pattern;
    if (in.at(Kind.CONSTRUCTOR)) {
      String name = in.next().text();
      List<Pattern> payload = new ArrayList<>();
      while (atParameter(0) || in.at("-")) {
        payload.add(atom());
      }
      pattern = new Pattern.Constructor(in.from(start), name, payload);
    } else {
      pattern = atom();
    }
    return ascribed(pattern, annotation);
  }

  private Pattern ascribed(Pattern pattern, Supplier<TypeExpression> annotation) {
    if (!in.accept(":")) {
      return pattern;
    }
    TypeExpression type = annotation.get();
    return new Pattern.Ascription(in.from(pattern.span()), pattern, type);
  }

  Pattern atom() {
    Span start = in.here();
    if (in.at(Kind.NAME) || in.atEnclosedOperator()) {
      String name = in.binder();
      return new Pattern.Variable(in.from(start), name);
    }
    if (in.accept("_")) {
      return new Pattern.Wildcard(start);
    }
    if (in.at(Kind.CONSTRUCTOR)) {
      return new Pattern.Constructor(start, in.next().text(), List.of());
    }
    if (in.at("(")) {
      List<Pattern> elements = in.bracketed("(", ")", this::pattern);
      return elements.size() == 1
          ? elements.getFirst()
          : new Pattern.Tuple(in.from(start), elements);
    }
    if (in.at("{")) {
      List<Pattern.Field> fields = in.bracketed("{", "}", this::field);
      return new Pattern.Fields(in.from(start), fields);
    }
    Literal literal = in.accept("-") ? negated() : in.peek().literal();
    if (literal == null) {
      throw in.expected("a pattern");
    }
    in.next();
    return new Pattern.Constant(in.from(start), literal);
  }

  private Literal negated() {
    return switch (in.peek().literal()) {
      case Literal.Whole whole -> new Literal.Whole(whole.value().negate(), whole.suffix());
      case Literal.Fractional number -> new Literal.Fractional(-number.value(), number.suffix());
      case null, default -> throw in.expected("a number");
    };
  }

  private Pattern.Field field() {
    Span span = in.here();
    boolean named = in.at(Kind.NAME);
    String name = in.fieldName();
    if (named && !in.at("=")) {
      return new Pattern.Field(span, name, ascribed(new Pattern.Variable(span, name), types::type));
    }
    in.expect("=");
    return new Pattern.Field(span, name, pattern());
  }
}
