package dev.jera.syntax;

import dev.jera.diagnostic.Diagnostic;
import dev.jera.diagnostic.Rejection;
import dev.jera.diagnostic.Source;
import dev.jera.diagnostic.Span;
import dev.jera.syntax.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Parses a file: its declarations, modules and module types. */
public final class Parser {
  private final Tokens in;
  private final ExpressionParser expressions;
  private final TypeParser types;

  private Parser(Source source) {
    in = new Tokens(source);
    expressions = new ExpressionParser(in);
    types = expressions.types();
  }

  /** The declarations of a file. The first syntax error is thrown as a {@link Rejection}. */
  public static List<Declaration> parse(Source source) {
    if (source.text().length() > Source.LONGEST) {
      throw new Rejection(
          Diagnostic.Kind.LIMIT,
          new Span(source, 0, 1),
          "a source may have at most " + Source.LONGEST + " characters; pass data as arguments");
    }
    var parser = new Parser(source);
    List<Declaration> declarations = new ArrayList<>();
    try {
      while (!parser.in.at(Kind.END)) {
        declarations.add(parser.declaration());
      }
    } catch (StackOverflowError _) {
      throw new Rejection(Diagnostic.Kind.LIMIT, parser.in.here(), "this is nested too deeply");
    }
    return declarations;
  }

  private Declaration declaration() {
    return declaration(in.peek().documentation(), new ArrayList<>());
  }

  private Declaration declaration(String earlier, List<Attribute> attributes) {
    attributes.addAll(in.attributes());
    String documentation = earlier.isEmpty() ? in.peek().documentation() : earlier;
    Span start = in.here();
    if (in.at("def") || in.at("entry") || in.at("let")) {
      boolean entry = in.next().is("entry");
      Binding.Definition definition = expressions.definition();
      return new Declaration.Value(in.from(start), documentation, attributes, entry, definition);
    }
    if (in.accept("type")) {
      Lifting lifting = lifting();
      String name = in.name();
      List<TypeParameter> parameters = types.parameters();
      in.expect("=");
      TypeExpression definition = types.type();
      return new Declaration.TypeAlias(
          in.from(start), documentation, name, lifting, parameters, definition);
    }
    if (in.accept("module")) {
      if (in.accept("type")) {
        String name = in.name();
        in.expect("=");
        ModuleTypeExpression body = moduleType();
        return new Declaration.ModuleTypeBinding(in.from(start), documentation, name, body);
      }
      String name = in.name();
      ModuleExpression body = parametric("=");
      return new Declaration.ModuleBinding(in.from(start), documentation, name, body);
    }
    if (in.accept("open")) {
      ModuleExpression module = module();
      return new Declaration.Open(in.from(start), module);
    }
    if (in.at("import")) {
      ModuleExpression file = moduleAtom();
      return new Declaration.Local(file.span(), new Declaration.Open(file.span(), file));
    }
    if (in.accept("local")) {
      Declaration inner = declaration(documentation, attributes);
      return new Declaration.Local(in.from(start), inner);
    }
    throw in.expected("a declaration");
  }

  private Lifting lifting() {
    return in.accept("^")
        ? Lifting.LIFTED
        : in.accept("~") ? Lifting.SIZE_LIFTED : Lifting.UNLIFTED;
  }

  /** Any parameters, perhaps a signature, the separator, and the module's body. */
  private ModuleExpression parametric(String separator) {
    Token first = in.peek();
    if (in.accept("(")) {
      String name = in.name();
      in.expect(":");
      ModuleTypeExpression type = moduleType();
      in.close(")", first);
      ModuleExpression body = parametric(separator);
      return new ModuleExpression.Lambda(in.from(first.span()), name, type, body);
    }
    ModuleTypeExpression signature = null;
    if (in.accept(":")) {
      signature = separator.equals("->") ? moduleTypeAtom() : moduleType();
    }
    in.expect(separator);
    ModuleExpression body = module();
    return signature == null
        ? body
        : new ModuleExpression.Ascription(in.from(first.span()), body, signature);
  }

  private ModuleExpression module() {
    Span start = in.here();
    if (in.accept("\\")) {
      if (!in.at("(")) {
        throw in.expected("a module parameter, such as `(m: signature)`");
      }
      return parametric("->");
    }
    ModuleExpression module = moduleAtom();
    while (in.at(Kind.NAME) || in.at("(") || in.at("{")) {
      ModuleExpression argument = moduleAtom();
      module = new ModuleExpression.Apply(in.from(start), module, argument);
    }
    while (in.accept(":")) {
      ModuleTypeExpression type = moduleType();
      module = new ModuleExpression.Ascription(in.from(start), module, type);
    }
    return module;
  }

  private ModuleExpression moduleAtom() {
    Token first = in.peek();
    if (in.accept("(")) {
      ModuleExpression module = module();
      in.close(")", first);
      return module;
    }
    if (in.at("{")) {
      List<Declaration> declarations = braced(this::declaration);
      return new ModuleExpression.Structure(in.from(first.span()), declarations);
    }
    if (in.accept("import")) {
      String path = in.expect(Kind.STRING, "a file's name in quotes");
      return new ModuleExpression.Import(in.from(first.span()), path);
    }
    if (!in.at(Kind.NAME)) {
      throw in.expected("a module");
    }
    QualifiedName name = in.qualifiedName();
    return new ModuleExpression.Named(name.span(), name);
  }

  private ModuleTypeExpression moduleType() {
    Token first = in.peek();
    String name = null;
    ModuleTypeExpression left;
    if (in.at("(") && in.peek(1).kind() == Kind.NAME && in.peek(2).is(":")) {
      in.next();
      name = in.name();
      in.next();
      left = moduleType();
      in.close(")", first);
      in.expect("->");
    } else {
      left = refined(moduleTypeAtom());
      if (!in.accept("->")) {
        return left;
      }
    }
    ModuleTypeExpression result = moduleType();
    return new ModuleTypeExpression.Arrow(in.from(first.span()), name, left, result);
  }

  private ModuleTypeExpression refined(ModuleTypeExpression base) {
    if (!in.accept("with")) {
      return base;
    }
    QualifiedName name = in.qualifiedName();
    List<TypeParameter> parameters = types.parameters();
    in.expect("=");
    TypeExpression definition = types.type();
    return refined(
        new ModuleTypeExpression.Refinement(
            in.from(base.span()), base, name, parameters, definition));
  }

  private ModuleTypeExpression moduleTypeAtom() {
    Token first = in.peek();
    if (in.accept("(")) {
      ModuleTypeExpression type = moduleType();
      in.close(")", first);
      return type;
    }
    if (in.at("{")) {
      List<Specification> specifications = braced(this::specification);
      return new ModuleTypeExpression.Specifications(in.from(first.span()), specifications);
    }
    if (!in.at(Kind.NAME)) {
      throw in.expected("a module type");
    }
    QualifiedName name = in.qualifiedName();
    return new ModuleTypeExpression.Named(name.span(), name);
  }

  private Specification specification() {
    String documentation = in.peek().documentation();
    in.attributes();
    Span start = in.here();
    if (in.accept("val")) {
      String name = in.at(Kind.OPERATOR) || in.at("!") ? in.boundOperator() : in.binder();
      List<TypeParameter> parameters = types.parameters();
      in.expect(":");
      TypeExpression type = types.type();
      return new Specification.Value(in.from(start), documentation, name, parameters, type);
    }
    if (in.accept("type")) {
      Lifting lifting = lifting();
      String name = in.name();
      List<TypeParameter> parameters = types.parameters();
      TypeExpression definition = in.accept("=") ? types.type() : null;
      return new Specification.TypeName(
          in.from(start), documentation, name, lifting, parameters, definition);
    }
    if (in.accept("module")) {
      String name = in.name();
      in.expect(":");
      ModuleTypeExpression type = moduleType();
      return new Specification.Submodule(in.from(start), documentation, name, type);
    }
    if (in.accept("include")) {
      ModuleTypeExpression type = moduleType();
      return new Specification.Include(in.from(start), type);
    }
    throw in.expected("`val`, `type`, `module`, `include` or `}`");
  }

  private <T> List<T> braced(Supplier<T> item) {
    Token opener = in.next();
    List<T> items = new ArrayList<>();
    while (!in.at("}") && !in.at(Kind.END)) {
      items.add(item.get());
    }
    in.close("}", opener);
    return items;
  }
}
