package dev.jera.check;

import dev.jera.typed.Definition;
import dev.jera.typed.Symbol;
import java.util.List;
import java.util.Map;

/** What checking a declaration leaves for the {@link ModuleLinker} to do. */
sealed interface Step {
  /** Binds the definition's symbol. */
  record Define(Definition definition) implements Step {}

  /** Binds a symbol to the value or the parametric module that another is bound to. */
  record Alias(Symbol symbol, Symbol target) implements Step {}

  /** Says what an abstract type stands for. */
  record Reveal(Symbol symbol, Abbreviation definition) implements Step {}

  /** Binds a parametric module. */
  record Abstract(Symbol symbol, List<Step> body) implements Step {}

  /**
   * Applies a parametric module.
   *
   * @param argument binds the symbols of the module's parameter
   * @param results for symbols that the body binds, those that this application gives their meaning
   */
  record Apply(Symbol functor, List<Step> argument, Map<Symbol, Symbol> results) implements Step {}
}
