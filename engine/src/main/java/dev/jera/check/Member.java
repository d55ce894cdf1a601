package dev.jera.check;

import dev.jera.typed.Definition;
import dev.jera.typed.Symbol;
import dev.jera.typed.Type;
import dev.jera.util.Lists;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What a name in the namespace of terms stands for: a value or a module. */
sealed interface Member {
  Member rewrite(Substitution substitution);

  /**
   * A value, which is polymorphic if it has parameters.
   *
   * @param returnsGlobal whether it is a function whose result may share a constant's memory
   */
  record Value(
      Symbol symbol,
      List<Symbol> typeParameters,
      List<Symbol> sizeParameters,
      Type type,
      boolean returnsGlobal)
      implements Member {
    Value(Symbol symbol, List<Symbol> typeParameters, List<Symbol> sizeParameters, Type type) {
      this(symbol, typeParameters, sizeParameters, type, false);
    }

    Value(Symbol symbol, Type type) {
      this(symbol, List.of(), List.of(), type);
    }

    static Value of(Definition definition) {
      return new Value(
          definition.symbol(),
          definition.typeParameters(),
          definition.sizeParameters(),
          definition.type());
    }

    Value returningGlobal(boolean returns) {
      return new Value(symbol, typeParameters, sizeParameters, type, returns);
    }

    /**
     * For each leaf of a use at the given type, whether it is global and all uses share it. What
     * depends on a type or a size parameter is computed at each use. See Note [Abstract constants].
     */
    List<Boolean> sharedLeaves(Type use) {
      List<Type> leaves = Leaves.types(use);
      List<Type> declared = Leaves.types(type);
      boolean isConstant =
          symbol.kind() == Symbol.Kind.GLOBAL
              && sizeParameters.isEmpty()
              && declared.size() == leaves.size();
      return Lists.tabulate(
          leaves.size(),
          i ->
              switch (leaves.get(i)) {
                case Type.Function _ -> returnsGlobal;
                case Type.Array _ -> isConstant && !Types.holds(declared.get(i), this::isParameter);
                default -> false;
              });
    }

    private boolean isParameter(Type part) {
      return part instanceof Type.Named named && typeParameters.contains(named.symbol());
    }

    boolean isMonomorphic() {
      return typeParameters.isEmpty() && sizeParameters.isEmpty();
    }

    @Override
    public Value rewrite(Substitution substitution) {
      return new Value(
          substitution.rename(symbol),
          typeParameters,
          sizeParameters,
          substitution.type(type),
          returnsGlobal);
    }
  }

  /** A module, plain or parametric. */
  sealed interface Module extends Member {
    @Override
    Module rewrite(Substitution substitution);
  }

  /** The three namespaces of a module or a scope. They are filled as it is checked. */
  record Structure(
      Map<String, Member> terms, Map<String, Abbreviation> types, Map<String, Signature> signatures)
      implements Module {
    Structure() {
      this(new LinkedHashMap<>(), new LinkedHashMap<>(), new LinkedHashMap<>());
    }

    void include(Structure other) {
      terms.putAll(other.terms);
      types.putAll(other.types);
      signatures.putAll(other.signatures);
    }

    @Override
    public Structure rewrite(Substitution substitution) {
      var copy = new Structure();
      terms.forEach((name, member) -> copy.terms.put(name, member.rewrite(substitution)));
      types.forEach((name, type) -> copy.types.put(name, type.rewrite(substitution)));
      signatures.forEach(
          (name, signature) -> copy.signatures.put(name, signature.rewrite(substitution)));
      return copy;
    }
  }

  /** A parametric module. Each application has its own copies of what the result binds. */
  record Functor(Symbol symbol, Signature parameter, Signature result) implements Module {
    @Override
    public Functor rewrite(Substitution substitution) {
      return new Functor(
          substitution.rename(symbol),
          parameter.rewrite(substitution),
          result.rewrite(substitution));
    }
  }
}
