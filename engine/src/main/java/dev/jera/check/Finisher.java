package dev.jera.check;

import dev.jera.diagnostic.Diagnostic;
import dev.jera.diagnostic.Diagnostic.Kind;
import dev.jera.diagnostic.Rejection;
import dev.jera.diagnostic.Span;
import dev.jera.typed.Definition;
import dev.jera.typed.Term;
import dev.jera.typed.Type;
import dev.jera.util.Lists;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** Ends an inference: gives each variable its solution or its default, or reports it ambiguous. */
class Finisher extends Substitution {
  private static final Type UNIT = Type.Product.tuple(List.of());

  /** Many terms share one type, which is finished once. */
  private final Map<Type, Type> finished = new IdentityHashMap<>();

  static Definition finish(Definition definition) {
    return new Finisher() {
      @Override
      protected Term variable(Term.Variable use) {
        if (!use.symbol().equals(definition.symbol())) {
          return super.variable(use);
        }
        // A recursive use has given arguments only for the written size parameters.
        List<Term> inferred =
            Lists.map(Lists.drop(definition.sizeParameters(), use.sizes().size()), Sizes::of);
        return new Term.Variable(
            use.span(),
            use.symbol(),
            use.type(),
            Lists.map(definition.typeParameters(), Type.Named::new),
            Lists.concat(use.sizes(), inferred));
      }
    }.definition(definition.symbol(), definition);
  }

  @Override
  public Type type(Type type) {
    if (type instanceof Type.Scalar) {
      return type;
    }
    Type known = finished.get(type);
    if (known == null) {
      known = super.type(type);
      finished.put(type, known);
    }
    return known;
  }

  @Override
  protected Type named(Type.Named named) {
    Binder.TypeVariable variable = Types.unsolved(named);
    if (variable != null) {
      variable.solution = fallback(variable);
    }
    return super.named(named);
  }

  @Override
  protected Term variable(Term.Variable variable) {
    Binder.SizeVariable size = Sizes.unsolved(variable);
    if (size != null) {
      throw new Rejection(
          new Diagnostic(Kind.SIZE, size.span(), "ambiguous size: nothing decides " + size.origin)
              .hint("write a type that gives the size"));
    }
    return super.variable(variable);
  }

  private static Type fallback(Binder.TypeVariable variable) {
    return switch (variable.shape) {
      case Binder.OneOf one -> new Type.Scalar(one.overload().fallback());
      case Binder.HasFields some ->
          throw ambiguous(
              some.span(),
              "this record may have more fields than "
                  + TypePrinter.quote(new Type.Product(some.fields())));
      case Binder.HasConstructors some ->
          throw ambiguous(
              some.span(),
              "this sum may have more constructors than "
                  + TypePrinter.quote(new Type.Sum(some.constructors())));
      case null -> {
        if (variable.compared != null) {
          throw ambiguous(variable.compared, "nothing decides what is compared for equality here");
        }
        yield UNIT;
      }
    };
  }

  private static Rejection ambiguous(Span span, String reason) {
    return new Rejection(
        new Diagnostic(Kind.TYPE, span, "ambiguous type: " + reason)
            .hint("write the whole type, on a parameter or a result"));
  }
}
