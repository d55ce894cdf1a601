package dev.jera.check;

import dev.jera.diagnostic.Diagnostic;
import dev.jera.diagnostic.Diagnostic.Kind;
import dev.jera.diagnostic.Rejection;
import dev.jera.syntax.QualifiedName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The names that are visible at some place: its own, and then those of the enclosing scope. */
record Scope(@Nullable Scope outer, Member.Structure own) {
  Scope nested() {
    return new Scope(this, new Member.Structure());
  }

  @Nullable Member findTerm(String name) {
    for (Scope scope = this; scope != null; scope = scope.outer) {
      Member member = scope.own.terms().get(name);
      if (member != null) {
        return member;
      }
    }
    return null;
  }

  Member term(QualifiedName name) {
    return find(name, "name", Member.Structure::terms);
  }

  Abbreviation type(QualifiedName name) {
    return find(name, "type", Member.Structure::types);
  }

  Signature signature(QualifiedName name) {
    return find(name, "module type", Member.Structure::signatures);
  }

  Member.Module module(QualifiedName name) {
    if (find(name, "module", Member.Structure::terms) instanceof Member.Module module) {
      return module;
    }
    throw new Rejection(Kind.MODULE, name.span(), "`" + name + "` is a value, not a module");
  }

  Member.Structure structure(QualifiedName name) {
    if (module(name) instanceof Member.Structure structure) {
      return structure;
    }
    throw new Rejection(
        new Diagnostic(
                Kind.MODULE,
                name.span(),
                "`" + name + "` is a parametric module, so it has no members yet")
            .hint("apply it first: `module m = " + name + " argument`"));
  }

  private <T> T find(
      QualifiedName name, String sort, Function<Member.Structure, Map<String, T>> namespace) {
    List<String> qualifiers = name.qualifiers();
    Scope start =
        qualifiers.isEmpty()
            ? this
            : new Scope(
                null,
                structure(
                    new QualifiedName(
                        name.span(),
                        qualifiers.subList(0, qualifiers.size() - 1),
                        qualifiers.getLast())));
    for (Scope scope = start; scope != null; scope = scope.outer) {
      T found = namespace.apply(scope.own).get(name.name());
      if (found != null) {
        return found;
      }
    }
    var known = new ArrayList<String>();
    for (Scope scope = start; scope != null; scope = scope.outer) {
      known.addAll(namespace.apply(scope.own).keySet());
    }
    throw new Rejection(
        Spelling.suggest(
            new Diagnostic(Kind.NAME, name.span(), "unknown " + sort + " `" + name + "`"),
            name.name(),
            known));
  }
}
