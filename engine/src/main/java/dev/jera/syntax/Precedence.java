package dev.jera.syntax;

import java.util.List;

/** How tightly infix forms bind, loosest first. */
enum Precedence {
  RANGE,
  BACKTICK,
  UPDATE,
  PIPE_FORWARD,
  PIPE_BACKWARD,
  OR,
  AND,
  COMPARISON,
  BITWISE,
  SHIFT,
  SUM,
  PRODUCT,
  POWER,
  PREFIX;

  private static final List<Precedence> ALL = List.of(values());

  /** An operator binds like the longest built-in one that it begins with. */
  static Precedence of(String operator) {
    char second = operator.length() > 1 ? operator.charAt(1) : ' ';
    return switch (operator.charAt(0)) {
      case '|' -> second == '>' ? PIPE_FORWARD : second == '|' ? OR : BITWISE;
      case '<' -> second == '|' ? PIPE_BACKWARD : second == '<' ? SHIFT : COMPARISON;
      case '>' -> second == '>' ? SHIFT : COMPARISON;
      case '&' -> second == '&' ? AND : BITWISE;
      case '*' -> second == '*' ? POWER : PRODUCT;
      case '=', '!' -> COMPARISON;
      case '^' -> BITWISE;
      case '+', '-' -> SUM;
      case '/', '%' -> PRODUCT;
      default -> BACKTICK;
    };
  }

  /** The loosest form that the right operand may have without parentheses. */
  Precedence ofRightOperand() {
    return this == PIPE_BACKWARD ? this : ALL.get(ALL.indexOf(this) + 1);
  }

  boolean admits(Precedence form) {
    return compareTo(form) <= 0;
  }
}
