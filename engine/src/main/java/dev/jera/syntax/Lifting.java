package dev.jera.syntax;

/** What a type name may stand for. Each constant admits more than the one before it. */
public enum Lifting {
  /** {@code 't} and {@code type}: neither functions nor existential sizes. */
  UNLIFTED,
  /** {@code '~t} and {@code type~}: existential sizes too. */
  SIZE_LIFTED,
  /** {@code '^t} and {@code type^}: anything. */
  LIFTED
}
