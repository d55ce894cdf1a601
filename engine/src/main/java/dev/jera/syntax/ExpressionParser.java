package dev.jera.syntax;

import dev.jera.diagnostic.Diagnostic;
import dev.jera.diagnostic.Rejection;
import dev.jera.diagnostic.Span;
import dev.jera.syntax.Expression.RangeEnd;
import dev.jera.syntax.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Parses expressions by precedence climbing. */
final class ExpressionParser {
  private final Tokens in;
  private final TypeParser types;
  private final PatternParser patterns;

  ExpressionParser(Tokens in) {
    this.in = in;
    this.types = new TypeParser(in, this::expression);
    this.patterns = new PatternParser(in, types);
  }

  TypeParser types() {
    return types;
  }

  Expression expression() {
    Span start = in.here();
    Expression value = infix(Precedence.RANGE);
    while (in.at(":") || in.at(":>")) {
      boolean coerces = in.next().is(":>");
      TypeExpression type = types.type();
      value =
          coerces
              ? new Expression.Coercion(in.from(start), value, type)
              : new Expression.Ascription(in.from(start), value, type);
    }
    return value;
  }

  /** What follows {@code def}, or a {@code let} that has parameters. */
  Binding.Definition definition() {
    Span start = in.here();
    boolean prefix =
        in.atEnclosedOperator() || (in.at(Kind.NAME) && in.peek(1).kind() != Kind.OPERATOR);
    if (prefix || !patterns.atParameter(0)) {
      String name = in.binder();
      return definition(in.from(start), name, types.parameters(), patterns.parameters());
    }
    Pattern left = patterns.atom();
    if (!in.at(Kind.OPERATOR)) {
      throw new Rejection(
          Diagnostic.Kind.SYNTAX,
          in.from(start),
          "expected a name to define, or an operator after this pattern");
    }
    return definition(in.here(), in.boundOperator(), List.of(), List.of(left, patterns.atom()));
  }

  private Binding.Definition definition(
      Span span, String name, List<TypeParameter> typeParameters, List<Pattern> parameters) {
    TypeExpression result = in.accept(":") ? types.type() : null;
    in.expect("=");
    return new Binding.Definition(span, name, typeParameters, parameters, result, expression());
  }

  private Expression infix(Precedence loosest) {
    Span start = in.here();
    Expression left = prefix();
    while (true) {
      Precedence form = infixForm();
      if (form == null || !loosest.admits(form) || (loosest == Precedence.RANGE && endsSection())) {
        return left;
      }
      if (form == Precedence.RANGE) {
        left = range(start, left);
      } else if (form == Precedence.UPDATE) {
        in.next();
        List<Selector> path = updatePath();
        Expression value = infix(form.ofRightOperand());
        left = new Expression.Update(in.from(start), left, path, value);
      } else {
        QualifiedName operator = operator();
        Expression right = infix(form.ofRightOperand());
        left = new Expression.Binary(in.from(start), operator, left, right);
      }
    }
  }

  private @Nullable Precedence infixForm() {
    Token token = in.peek();
    if (token.kind() == Kind.OPERATOR) {
      return Precedence.of(symbol(token).name());
    }
    return switch (token.kind() == Kind.RESERVED ? token.text() : "") {
      case "`" -> Precedence.BACKTICK;
      case "with" -> Precedence.UPDATE;
      case "..", "...", "..<", "..>" -> Precedence.RANGE;
      default -> null;
    };
  }

  private boolean atOperator() {
    return in.at(Kind.OPERATOR) || in.at("`");
  }

  /** Whether an operator comes next, and then a closing parenthesis. */
  private boolean endsSection() {
    int length = 1;
    if (in.at("`")) {
      while (in.peek(length).kind() == Kind.NAME || in.peek(length).is(".")) {
        length++;
      }
      length++;
    }
    return atOperator() && in.peek(length).is(")");
  }

  private QualifiedName operator() {
    Token token = in.next();
    if (!token.is("`")) {
      return symbol(token);
    }
    QualifiedName name = in.qualifiedName();
    in.close("`", token);
    return name;
  }

  private static QualifiedName symbol(Token token) {
    String text = token.text();
    int start = 0;
    while (!Lexer.startsOperator(text.charAt(start))) {
      start++;
    }
    List<String> qualifiers =
        start == 0 ? List.of() : List.of(text.substring(0, start).split("\\."));
    return new QualifiedName(token.span(), qualifiers, text.substring(start));
  }

  private Expression range(Span start, Expression first) {
    Precedence operand = Precedence.RANGE.ofRightOperand();
    Expression second = in.accept("..") ? infix(operand) : null;
    RangeEnd kind;
    if (in.accept("...")) {
      kind = RangeEnd.INCLUSIVE;
    } else if (in.accept("..<")) {
      kind = RangeEnd.UP_TO;
    } else if (in.accept("..>")) {
      kind = RangeEnd.DOWN_TO;
    } else {
      throw in.expected("`...`, `..<` or `..>`, and the end of the range");
    }
    Expression end = infix(operand);
    return new Expression.Range(in.from(start), first, second, kind, end);
  }

  private Expression prefix() {
    Token first = in.peek();
    Span start = first.span();
    if (in.accept("-") || in.accept("!")) {
      Expression operand = prefix();
      return first.is("-")
          ? new Expression.Negate(in.from(start), operand)
          : new Expression.Not(in.from(start), operand);
    }
    return switch (first.kind() == Kind.RESERVED ? first.text() : "") {
      case "let" -> let();
      case "if" -> conditional();
      case "loop" -> loop();
      case "match" -> match();
      case "\\" -> lambda();
      case "assert" -> {
        in.next();
        Expression condition = atom();
        Expression body = expression();
        yield new Expression.Assert(in.from(start), condition, body);
      }
      case "#[" -> {
        Attribute attribute = in.attribute();
        Expression body = expression();
        yield new Expression.Attributed(in.from(start), attribute, body);
      }
      default -> application();
    };
  }

  private Expression let() {
    Span start = in.here();
    List<Binding> bindings = new ArrayList<>();
    Token keyword;
    do {
      keyword = in.next();
      bindings.add(binding());
    } while (in.at("let") || (in.at("in") && in.peek(1).is("let") && in.accept("in")));
    if (!in.accept("in")) {
      throw in.unclosed("`in` or another `let`", keyword);
    }
    Expression body = expression();
    return new Expression.Let(in.from(start), bindings, body);
  }

  private Binding binding() {
    Span start = in.here();
    Token second = in.peek(1);
    if (in.at(Kind.NAME)
        && (second.is(".") || (second.is("[") && second.span().start() == start.end()))) {
      String name = in.name();
      var target = new Expression.Variable(start, new QualifiedName(start, name));
      List<Selector> path = selectors(new ArrayList<>());
      in.expect("=");
      Expression value = expression();
      Span span = in.from(start);
      return new Binding.Value(
          span,
          List.of(),
          new Pattern.Variable(start, name),
          new Expression.Update(span, target, path, value));
    }
    int nameLength = in.atEnclosedOperator() ? 3 : in.at(Kind.NAME) ? 1 : 0;
    if (nameLength > 0 && (types.atParameter(nameLength) || patterns.atParameter(nameLength))) {
      return definition();
    }
    List<TypeParameter.OfSize> sizes = types.sizeParameters();
    Pattern pattern = patterns.pattern();
    in.expect("=");
    Expression value = expression();
    return new Binding.Value(in.from(start), sizes, pattern, value);
  }

  private Expression conditional() {
    Token keyword = in.next();
    Expression condition = expression();
    in.close("then", keyword);
    Expression whenTrue = expression();
    in.close("else", keyword);
    Expression whenFalse = expression();
    return new Expression.If(in.from(keyword.span()), condition, whenTrue, whenFalse);
  }

  private Expression loop() {
    Token keyword = in.next();
    Pattern pattern = patterns.pattern();
    Expression initial = in.accept("=") ? expression() : null;
    LoopForm form;
    if (in.accept("while")) {
      form = new LoopForm.While(expression());
    } else if (!in.accept("for")) {
      throw in.unclosed("`for` or `while`", keyword);
    } else if ((in.at(Kind.NAME) || in.at("_")) && in.peek(1).is("<")) {
      Token counter = in.next();
      in.next();
      form = new LoopForm.Count(counter.span(), counter.text(), expression());
    } else {
      Pattern element = patterns.pattern();
      in.expect("in");
      form = new LoopForm.Each(element, expression());
    }
    in.close("do", keyword);
    Expression body = expression();
    return new Expression.Loop(in.from(keyword.span()), pattern, initial, form, body);
  }

  private Expression match() {
    Token keyword = in.next();
    Expression scrutinee = expression();
    List<Expression.Case> cases = new ArrayList<>();
    do {
      Span start = in.here();
      in.close("case", keyword);
      Pattern pattern = patterns.casePattern();
      in.expect("->");
      Expression body = expression();
      cases.add(new Expression.Case(in.from(start), pattern, body));
    } while (in.at("case"));
    return new Expression.Match(in.from(keyword.span()), scrutinee, cases);
  }

  private Expression lambda() {
    Token keyword = in.next();
    List<Pattern> parameters = patterns.parameters();
    if (parameters.isEmpty()) {
      throw in.expected("a parameter");
    }
    TypeExpression result = in.accept(":") ? types.term() : null;
    in.close("->", keyword);
    Expression body = expression();
    return new Expression.Lambda(in.from(keyword.span()), parameters, result, body);
  }

  private Expression application() {
    Token first = in.peek();
    Expression function = atom();
    if (!atAtom() && !in.at("\\")) {
      return function;
    }
    List<Expression> arguments = new ArrayList<>();
    while (atAtom()) {
      arguments.add(atom());
    }
    if (in.at("\\")) {
      arguments.add(lambda());
    }
    Span span = in.from(first.span());
    return first.kind() == Kind.CONSTRUCTOR
        ? new Expression.Constructor(span, first.text(), arguments)
        : new Expression.Apply(span, function, arguments);
  }

  private boolean atAtom() {
    return switch (in.peek().kind()) {
      case NAME, LITERAL, STRING, CONSTRUCTOR -> true;
      case RESERVED -> in.at("(") || in.at("[") || in.at("{") || in.at("???");
      case OPERATOR, END -> false;
    };
  }

  /** A primary expression with the indices and fields that follow it. */
  private Expression atom() {
    Span start = in.here();
    Expression value = primary();
    while (true) {
      if (in.atIndex()) {
        List<Subscript> subscripts = subscripts();
        value = new Expression.Index(in.from(start), value, subscripts);
      } else if (!in.accept(".")) {
        return value;
      } else if (in.at("(") && value instanceof Expression.Variable module) {
        Expression body = parenthesised();
        value = new Expression.Open(in.from(start), module.name(), body);
      } else {
        String field = in.fieldName();
        value = new Expression.Project(in.from(start), value, field);
      }
    }
  }

  private Expression primary() {
    Token token = in.peek();
    Span start = token.span();
    if (in.at(Kind.NAME)) {
      QualifiedName name = in.qualifiedName();
      return new Expression.Variable(name.span(), name);
    }
    if (in.at("(")) {
      return parenthesised();
    }
    if (in.at("[")) {
      List<Expression> elements = in.bracketed("[", "]", this::expression);
      return new Expression.Array(in.from(start), elements);
    }
    if (in.at("{")) {
      List<Expression.Field> fields = in.bracketed("{", "}", this::field);
      return new Expression.Fields(in.from(start), fields);
    }
    if (!atAtom()) {
      throw in.expected("an expression");
    }
    in.next();
    Literal literal = token.literal();
    if (literal != null) {
      return new Expression.Constant(start, literal);
    }
    if (token.is("???")) {
      return new Expression.Hole(start);
    }
    return token.kind() == Kind.STRING
        ? new Expression.Text(start, token.text())
        : new Expression.Constructor(start, token.text(), List.of());
  }

  /** A tuple, a section, or an expression in parentheses. */
  private Expression parenthesised() {
    boolean alone = in.atEnclosedOperator();
    Token opener = in.next();
    Span start = opener.span();
    if (in.accept(")")) {
      return new Expression.Tuple(in.from(start), List.of());
    }
    if (alone || (atOperator() && !in.at("-"))) {
      QualifiedName operator = operator();
      Expression right = in.at(")") ? null : infix(Precedence.RANGE);
      in.close(")", opener);
      return right == null
          ? new Expression.Variable(in.from(start), operator)
          : new Expression.RightSection(in.from(start), operator, right);
    }
    if (in.at(".")) {
      List<Selector> path = selectors(new ArrayList<>());
      in.close(")", opener);
      return new Expression.PathSection(in.from(start), path);
    }
    Expression first = expression();
    if (atOperator()) {
      QualifiedName operator = operator();
      in.close(")", opener);
      return new Expression.LeftSection(in.from(start), first, operator);
    }
    List<Expression> elements =
        in.rest(new ArrayList<>(List.of(first)), opener, ")", this::expression);
    return elements.size() == 1 ? first : new Expression.Tuple(in.from(start), elements);
  }

  private Expression.Field field() {
    Span span = in.here();
    boolean named = in.at(Kind.NAME);
    String name = in.fieldName();
    if (named && !in.at("=")) {
      return new Expression.Field(
          span, name, new Expression.Variable(span, new QualifiedName(span, name)));
    }
    in.expect("=");
    return new Expression.Field(span, name, expression());
  }

  /** What stands between {@code with} and the new value. */
  private List<Selector> updatePath() {
    List<Selector> path = new ArrayList<>();
    if (!in.at("[")) {
      path.add(new Selector.Field(in.here(), in.fieldName()));
    }
    selectors(path);
    in.expect("=");
    return path;
  }

  private List<Selector> selectors(List<Selector> path) {
    while (in.at("[") || in.accept(".")) {
      Span start = in.here();
      if (in.at("[")) {
        List<Subscript> subscripts = subscripts();
        path.add(new Selector.Index(in.from(start), subscripts));
      } else {
        path.add(new Selector.Field(start, in.fieldName()));
      }
    }
    return path;
  }

  private List<Subscript> subscripts() {
    return in.bracketed("[", "]", this::subscript);
  }

  private Subscript subscript() {
    Expression start = in.at(":") ? null : infix(Precedence.RANGE);
    if (start != null && !in.at(":")) {
      return new Subscript.At(start);
    }
    return new Subscript.Slice(start, slicePart(), slicePart());
  }

  private @Nullable Expression slicePart() {
    return !in.accept(":") || in.at(":") || in.at(",") || in.at("]")
        ? null
        : infix(Precedence.RANGE);
  }
}
