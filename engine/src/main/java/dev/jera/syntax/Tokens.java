package dev.jera.syntax;

import dev.jera.diagnostic.Diagnostic;
import dev.jera.diagnostic.Rejection;
import dev.jera.diagnostic.Source;
import dev.jera.diagnostic.Span;
import dev.jera.syntax.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** A place in a file's tokens, with the small phrases that every part of the grammar shares. */
final class Tokens {
  private final List<Token> tokens;
  private int position;

  Tokens(Source source) {
    tokens = Lexer.tokens(source);
  }

  Token peek() {
    return peek(0);
  }

  Token peek(int ahead) {
    return tokens.get(Math.min(position + ahead, tokens.size() - 1));
  }

  Token next() {
    Token token = peek();
    position++;
    return token;
  }

  /** The span of the next token. */
  Span here() {
    return peek().span();
  }

  /** The span from a place to the last token that was read. */
  Span from(Span start) {
    return start.to(peek(-1).span());
  }

  boolean at(String word) {
    return peek().is(word);
  }

  boolean at(Kind kind) {
    return peek().kind() == kind;
  }

  /** Whether a bracket comes with no space before it, which makes it an index. */
  boolean atIndex() {
    return at("[") && peek(-1).span().end() == here().start();
  }

  boolean accept(String word) {
    boolean found = at(word);
    position += found ? 1 : 0;
    return found;
  }

  void expect(String word) {
    if (!accept(word)) {
      throw expected("`" + word + "`");
    }
  }

  String expect(Kind kind, String what) {
    if (!at(kind)) {
      throw expected(what);
    }
    return next().text();
  }

  /** Reads the word that must follow an earlier one, such as a closing bracket. */
  void close(String word, Token opener) {
    if (!accept(word)) {
      throw unclosed("`" + word + "`", opener);
    }
  }

  Rejection unclosed(String what, Token opener) {
    return new Rejection(
        expected(what).diagnostic().note(opener.span(), "to go with this " + opener.describe()));
  }

  Rejection expected(String what) {
    return new Rejection(
        Diagnostic.Kind.SYNTAX, here(), "expected " + what + ", but found " + peek().describe());
  }

  /** Items between brackets, separated by commas. A comma may follow the last. */
  <T> List<T> bracketed(String open, String close, Supplier<T> item) {
    Token opener = peek();
    expect(open);
    List<T> items = new ArrayList<>();
    if (!at(close)) {
      items.add(item.get());
    }
    return rest(items, opener, close, item);
  }

  /** Finishes {@link #bracketed} after its first item. */
  <T> List<T> rest(List<T> items, Token opener, String close, Supplier<T> item) {
    while (!accept(close)) {
      if (!accept(",")) {
        throw unclosed("`,` or `" + close + "`", opener);
      }
      if (!at(close)) {
        items.add(item.get());
      }
    }
    return items;
  }

  String name() {
    return expect(Kind.NAME, "a name");
  }

  /** A name, or the number of a tuple's component. */
  String fieldName() {
    if (peek().literal() instanceof Literal.Whole whole
        && peek().text().chars().allMatch(Character::isDigit)) {
      next();
      return whole.value().toString();
    }
    return expect(Kind.NAME, "a field name");
  }

  QualifiedName qualifiedName() {
    Span start = here();
    List<String> qualifiers = new ArrayList<>();
    String name = name();
    while (at(".") && peek(1).kind() == Kind.NAME) {
      next();
      qualifiers.add(name);
      name = name();
    }
    return new QualifiedName(from(start), List.copyOf(qualifiers), name);
  }

  /** Whether an operator stands alone in parentheses. */
  boolean atEnclosedOperator() {
    return at("(") && (peek(1).kind() == Kind.OPERATOR || peek(1).is("!")) && peek(2).is(")");
  }

  /** The name that a definition binds, which may be an operator in parentheses. */
  String binder() {
    if (!atEnclosedOperator()) {
      return name();
    }
    next();
    String operator = boundOperator();
    next();
    return operator;
  }

  String boundOperator() {
    if (!Lexer.startsOperator(peek().text().charAt(0))) {
      throw expected("an operator without a module");
    }
    return next().text();
  }

  List<Attribute> attributes() {
    List<Attribute> attributes = new ArrayList<>();
    while (at("#[")) {
      attributes.add(attribute());
    }
    return attributes;
  }

  Attribute attribute() {
    Token opener = next();
    Attribute attribute = bareAttribute();
    close("]", opener);
    return attribute;
  }

  private Attribute bareAttribute() {
    Span start = here();
    String name = at(Kind.LITERAL) ? next().text() : expect(Kind.NAME, "an attribute");
    List<Attribute> arguments = at("(") ? bracketed("(", ")", this::bareAttribute) : List.of();
    return new Attribute(from(start), name, arguments);
  }
}
