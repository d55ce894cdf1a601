package dev.jera.lower;

import static dev.jera.imp.Terms.FALSE;
import static dev.jera.imp.Terms.TRUE;
import static dev.jera.imp.Terms.ZERO;
import static dev.jera.imp.Terms.equal;

import dev.jera.core.Body;
import dev.jera.core.CoreProgram;
import dev.jera.core.Definition;
import dev.jera.core.Expression.Call;
import dev.jera.core.Target;
import dev.jera.core.Variable;
import dev.jera.diagnostic.Span;
import dev.jera.imp.Code;
import dev.jera.imp.CodeBuilder;
import dev.jera.imp.ImperativeProgram;
import dev.jera.imp.Local;
import dev.jera.imp.Pointer;
import dev.jera.imp.Procedure;
import dev.jera.imp.Slot;
import dev.jera.imp.Term;
import dev.jera.scalar.Constant;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;

/**
 * Lowers a program, one procedure at a time as calls reach them, and owns the calling convention.
 * An array travels as a pointer and an offset. A definition gets another procedure, which also
 * takes strides, when it is given an array that is not row-major.
 */
public final class Linker {
  private final Target target;
  private final Site host;
  private final Map<String, Definition> definitions;
  private final Map<Variant, String> names = new HashMap<>();
  private final List<Procedure> procedures = new ArrayList<>();
  private final Map<String, List<Slot>> constants = new HashMap<>();
  private final Map<List<Constant>, Pointer> tables = new HashMap<>();
  private final List<Code> initialiser = new ArrayList<>();
  private final List<Slot> globals = new ArrayList<>();
  private int kernels;

  private record Variant(String definition, Site site, List<Boolean> strided) {}

  private Linker(CoreProgram program, Target target, Site host) {
    this.target = target;
    this.host = host;
    this.definitions = program.byName();
  }

  /** Lowers a program whose host code launches kernels as the site says. */
  public static ImperativeProgram lower(CoreProgram program, Target target, Site host) {
    var linker = new Linker(program, target, host);
    program.entryPoints().forEach(entry -> linker.entry(linker.definition(entry.definition())));
    var initialiser = new Procedure("initialise", List.of(), linker.globals, linker.initialiser);
    return new ImperativeProgram(initialiser, linker.procedures, program.entryPoints())
        .map(procedure -> Lifetimes.run(AllocationHoisting.run(host.improve(procedure))));
  }

  Target target() {
    return target;
  }

  Site host() {
    return host;
  }

  Code.Kernel kernel(String kind, Span span) {
    return new Code.Kernel(kind + "_" + kernels++, span);
  }

  Pointer table(List<Constant> elements) {
    return tables.computeIfAbsent(
        elements,
        _ -> {
          var table = new Pointer("table", elements.getFirst().type());
          initialiser.add(new Code.Table(table, elements));
          globals.add(table);
          return table;
        });
  }

  void call(Lowering caller, Call call, List<Variable> results) {
    Definition callee = definition(call.function());
    List<Slot> slots;
    if (callee.kind() == Definition.Kind.CONSTANT) {
      slots = constant(callee);
    } else {
      List<Value> arguments = caller.values(call.arguments());
      List<Boolean> strided =
          Lists.map(arguments, value -> value instanceof View view && !view.isRowMajor());
      String name = procedure(new Variant(callee.name(), caller.site(), strided));
      slots = Lists.flatMap(results, result -> slots(result, false));
      caller
          .code()
          .emit(new Code.Call(name, Lists.flatMap(arguments, value -> pack(caller, value)), slots));
    }
    Iterator<Slot> next = slots.iterator();
    results.forEach(result -> unpack(caller, result, false, next));
  }

  private Definition definition(String name) {
    return Objects.requireNonNull(definitions.get(name), name);
  }

  private List<Slot> constant(Definition definition) {
    List<Slot> slots = constants.get(definition.name());
    if (slots == null) {
      String name = procedure(new Variant(definition.name(), host, List.of()));
      slots = Lists.flatMap(definition.results(), result -> slots(result, false));
      initialiser.add(new Code.Call(name, List.of(), slots));
      globals.addAll(slots);
      constants.put(definition.name(), slots);
    }
    return slots;
  }

  private String procedure(Variant variant) {
    String known = names.get(variant);
    if (known != null) {
      return known;
    }
    String name = variant.definition() + "'" + names.size();
    names.put(variant, name);
    Definition definition = definition(variant.definition());
    var lowering = new Lowering(this, definition, variant.site());
    var parameters = new ArrayList<Slot>();
    for (int i = 0; i < definition.parameters().size(); i++) {
      Variable parameter = definition.parameters().get(i);
      List<Slot> slots = slots(parameter, variant.strided().get(i));
      unpack(lowering, parameter, variant.strided().get(i), slots.iterator());
      parameters.addAll(slots);
    }
    define(
        name,
        lowering,
        parameters,
        definition.body(),
        view -> pack(lowering, lowering.rowMajor(view)));
    return name;
  }

  private void entry(Definition definition) {
    var lowering = new Lowering(this, definition, host);
    List<Slot> parameters =
        Lists.map(definition.parameters(), parameter -> slots(parameter, false).getFirst());
    for (int i = 0; i < parameters.size(); i++) {
      Variable parameter = definition.parameters().get(i);
      switch (parameters.get(i)) {
        case Local local -> lowering.bind(parameter, local);
        case Pointer pointer ->
            lowering.bind(
                parameter, View.rowMajor(pointer, ZERO, lowering.terms(parameter.shape())));
      }
    }
    define(
        definition.name(),
        lowering,
        parameters,
        definition.body(),
        view -> List.of(atBlockStart(lowering, view)));
  }

  private static Pointer atBlockStart(Lowering lowering, View array) {
    View view = lowering.rowMajor(array);
    CodeBuilder code = lowering.code();
    var result = new Pointer("result", view.pointer().element());
    code.branch(
        view.offset() instanceof Local
            ? equal(view.offset(), ZERO)
            : view.offset().equals(ZERO) ? TRUE : FALSE,
        () -> code.emit(new Code.Alias(result, view.pointer())),
        () -> code.emit(new Code.Alias(result, lowering.copy(view).pointer())));
    return result;
  }

  private void define(
      String name,
      Lowering lowering,
      List<Slot> parameters,
      Body body,
      Function<View, List<Slot>> giveArray) {
    var results = new ArrayList<Slot>();
    List<Code> code =
        lowering
            .code()
            .block(
                () -> {
                  for (Value value : lowering.body(body)) {
                    results.addAll(
                        value instanceof View view ? giveArray.apply(view) : pack(lowering, value));
                  }
                });
    procedures.add(new Procedure(name, parameters, results, code));
  }

  private static List<Slot> slots(Variable variable, boolean strided) {
    if (!variable.isArray()) {
      return List.of(new Local(variable.name(), variable.primitive()));
    }
    var slots = new ArrayList<Slot>();
    slots.add(new Pointer(variable.name(), variable.primitive()));
    slots.add(new Local("offset", Primitive.I64));
    slots.addAll(
        Lists.tabulate(
            strided ? variable.type().rank() : 0, _ -> new Local("stride", Primitive.I64)));
    return slots;
  }

  /** Puts a value in new slots. */
  private static List<Slot> pack(Lowering lowering, Value value) {
    CodeBuilder code = lowering.code();
    return switch (value) {
      case Value.Scalar(Term term) -> List.of(code.local("passed", term));
      case View view -> {
        var slots = new ArrayList<Slot>();
        slots.add(code.alias(view.pointer()));
        slots.add(code.local("offset", view.offset()));
        if (!view.isRowMajor()) {
          view.strides().forEach(stride -> slots.add(code.local("stride", stride)));
        }
        yield slots;
      }
    };
  }

  private static void unpack(
      Lowering lowering, Variable variable, boolean strided, Iterator<Slot> slots) {
    switch (slots.next()) {
      case Local local -> lowering.bind(variable, local);
      case Pointer pointer -> {
        Local offset = (Local) slots.next();
        List<Term> shape = lowering.terms(variable.shape());
        lowering.bind(
            variable,
            strided
                ? new View(pointer, offset, shape, Lists.map(shape, _ -> (Local) slots.next()))
                : View.rowMajor(pointer, offset, shape));
      }
    }
  }
}
