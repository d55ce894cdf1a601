package dev.jera.jit.bytecode;

import dev.jera.jit.bytecode.Node.Choice;
import dev.jera.jit.bytecode.Node.Comparison;
import dev.jera.jit.bytecode.Node.Junction;
import dev.jera.jit.bytecode.Node.Negation;
import dev.jera.jit.bytecode.Node.Operation;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * The instructions of one method. They are held back until the end, when it is known which
 * variables need a starting value, and where each can live.
 */
final class Listing {
  final Slots slots = new Slots();

  private final List<Consumer<MethodVisitor>> instructions = new ArrayList<>();
  private final List<Variable> readEarly = new ArrayList<>();

  int length() {
    return instructions.size();
  }

  void add(Consumer<MethodVisitor> instruction) {
    instructions.add(instruction);
  }

  void add(int opcode) {
    add(code -> code.visitInsn(opcode));
  }

  void place(Label label) {
    add(code -> code.visitLabel(label));
  }

  /** Writes code that may jump back to its start, which no other code may do. */
  void loop(Consumer<Label> body) {
    var start = new Label();
    int first = length();
    place(start);
    body.accept(start);
    slots.loop(first, length());
  }

  void jump(int opcode, Label target) {
    add(code -> code.visitJumpInsn(opcode, target));
  }

  void push(Expression expression) {
    switch (expression) {
      case Variable variable -> {
        if (!variable.surelySet && !variable.readEarly) {
          variable.readEarly = true;
          readEarly.add(variable);
        }
        slots.access(variable, length());
        add(access(Opcodes.ILOAD, variable));
      }
      case Operation operation -> {
        operation.operands().forEach(this::push);
        add(operation.instruction());
      }
      case Choice choice -> choose(choice);
      case Node.Exact exact -> confirm(exact);
      case Node.Test test -> {
        var fails = new Label();
        var end = new Label();
        jumpIf(false, test, fails);
        add(Opcodes.ICONST_1);
        jump(Opcodes.GOTO, end);
        place(fails);
        add(Opcodes.ICONST_0);
        place(end);
      }
    }
  }

  void pop(Class<?> type) {
    if (type != void.class) {
      add(Instructions.width(type) == 2 ? Opcodes.POP2 : Opcodes.POP);
    }
  }

  void store(Variable variable) {
    slots.access(variable, length());
    add(access(Opcodes.ISTORE, variable));
  }

  /** Jumps if the condition has the given outcome. */
  void jumpIf(boolean outcome, Expression condition, Label target) {
    switch (condition) {
      case Negation negation -> jumpIf(!outcome, negation.operand(), target);
      case Junction junction -> {
        Label decided = junction.deciding() == outcome ? target : new Label();
        jumpIf(junction.deciding(), junction.left(), decided);
        jumpIf(outcome, junction.right(), target);
        if (junction.deciding() != outcome) {
          place(decided);
        }
      }
      case Comparison comparison -> compare(outcome, comparison, target);
      case Variable _, Operation _, Choice _, Node.Exact _ -> {
        push(condition);
        jump(outcome ? Opcodes.IFNE : Opcodes.IFEQ, target);
      }
    }
  }

  void writeTo(MethodVisitor code) {
    slots.assign();
    for (Variable variable : readEarly) {
      code.visitInsn(Instructions.zero(variable.type()));
      access(Opcodes.ISTORE, variable).accept(code);
    }
    instructions.forEach(instruction -> instruction.accept(code));
  }

  private void compare(boolean outcome, Comparison comparison, Label target) {
    // The jumps come in pairs of opposites.
    int jump = outcome ? comparison.jump() : comparison.jump() + (comparison.jump() % 2 * 2 - 1);
    Class<?> type = Instructions.onStack(comparison.left().type());
    push(comparison.left());
    push(comparison.right());
    if (type == int.class) {
      jump(jump + Opcodes.IF_ICMPEQ - Opcodes.IFEQ, target);
    } else {
      add(type == long.class ? Opcodes.LCMP : type == float.class ? Opcodes.FCMPG : Opcodes.DCMPG);
      jump(jump, target);
    }
  }

  private void confirm(Node.Exact exact) {
    var end = new Label();
    push(exact.value());
    push(Instructions.plain(Object.class, Opcodes.DUP).invoke("getClass"));
    push(exact.kind());
    jump(Opcodes.IF_ACMPEQ, end);
    add(Opcodes.ACONST_NULL);
    add(Opcodes.ATHROW);
    place(end);
  }

  private void choose(Choice choice) {
    var end = new Label();
    push(choice.then());
    push(choice.otherwise());
    jumpIf(true, choice.condition(), end);
    if (Instructions.width(choice.type()) == 2) {
      add(Opcodes.DUP2_X2);
      add(Opcodes.POP2);
    } else {
      add(Opcodes.SWAP);
    }
    place(end);
    pop(choice.type());
  }

  private static Consumer<MethodVisitor> access(int forInt, Variable variable) {
    return code ->
        code.visitVarInsn(Instructions.opcode(variable.type(), forInt), variable.position);
  }
}
