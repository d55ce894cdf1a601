package dev.jera.imp;

import dev.jera.imp.Code.Alias;
import dev.jera.imp.Code.Allocate;
import dev.jera.imp.Code.Assign;
import dev.jera.imp.Code.Atomic;
import dev.jera.imp.Code.Call;
import dev.jera.imp.Code.Check;
import dev.jera.imp.Code.Combine;
import dev.jera.imp.Code.For;
import dev.jera.imp.Code.GridLaunch;
import dev.jera.imp.Code.If;
import dev.jera.imp.Code.Launch;
import dev.jera.imp.Code.Mark;
import dev.jera.imp.Code.Range;
import dev.jera.imp.Code.Release;
import dev.jera.imp.Code.Serial;
import dev.jera.imp.Code.Shuffle;
import dev.jera.imp.Code.Store;
import dev.jera.imp.Code.Synchronise;
import dev.jera.imp.Code.Table;
import dev.jera.imp.Code.While;
import dev.jera.scalar.Constant;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Shows the imperative IR to people. */
public final class CodePrinter {
  private final StringBuilder text = new StringBuilder();
  private final Map<Slot, String> names = new HashMap<>();
  private int depth;

  private CodePrinter() {}

  public static String print(ImperativeProgram program) {
    var printer = new CodePrinter();
    printer.procedure(program.initialiser());
    program.procedures().forEach(printer::procedure);
    return printer.text.toString();
  }

  public static String print(List<Code> block) {
    var printer = new CodePrinter();
    block.forEach(printer::code);
    return printer.text.toString();
  }

  private void procedure(Procedure procedure) {
    nest(
        "procedure %s(%s) -> (%s)"
            .formatted(procedure.name(), slots(procedure.parameters()), slots(procedure.results())),
        procedure.body());
    line("");
  }

  private void code(Code code) {
    switch (code) {
      case Assign(Local target, Term value) ->
          line(name(target) + ": " + target.type() + " = " + term(value));
      case Alias(Pointer target, Pointer source) -> line(name(target) + " = " + name(source));
      case Store store -> line(place(store.pointer(), store.index()) + " = " + term(store.value()));
      case If branch -> {
        nest("if " + term(branch.condition()), branch.then());
        if (!branch.otherwise().isEmpty()) {
          nest("else", branch.otherwise());
        }
      }
      case For loop ->
          nest(
              (loop.independent() ? "for each " : "for ")
                  + (name(loop.index()) + " in " + term(loop.from()) + " ..< " + term(loop.to()))
                  + (loop.scratch().isEmpty() ? "" : " with scratch " + slots(loop.scratch())),
              loop.body());
      case While loop -> nest("while " + term(loop.condition()), loop.body());
      case Combine(Fold fold, List<Term> values) ->
          nest(
              "%s%s (%s) = (%s) into (%s)"
                  .formatted(
                      fold.scanned() ? "scan" : "reduce",
                      fold.commutative() ? " commutatively" : "",
                      slots(fold.operands()),
                      terms(values),
                      slots(fold.accumulators())),
              fold.step());
      case Serial serial -> nest("one at a time", serial.body());
      case Check check -> line("check " + term(check.condition()) + " at " + check.fault().span());
      case Allocate(Pointer target, List<Term> shape) ->
          line(
              "%s = allocate %s [%s]%s"
                  .formatted(name(target), word(target.space()), terms(shape), target.element()));
      case Table table -> line(name(table.target()) + " = table " + table.elements());
      case Mark mark -> line(name(mark.target()) + " = mark");
      case Release release ->
          line("release " + name(release.mark()) + " keeping (" + slots(release.keep()) + ")");
      case Call call ->
          line(
              "(%s) = %s(%s)"
                  .formatted(slots(call.results()), call.procedure(), slots(call.arguments())));
      case Launch launch ->
          nest(
              "launch %s over %s costing %s"
                  .formatted(
                      launch.kernel().name(),
                      String.join(", ", Lists.map(launch.ranges(), this::range)),
                      term(launch.work())),
              launch.body());
      case GridLaunch launch ->
          nest(
              "launch %s on %s blocks of %s"
                  .formatted(launch.kernel().name(), term(launch.blocks()), term(launch.threads())),
              launch.body());
      case Atomic atomic ->
          line(
              "%s = atomic %s %s %s"
                  .formatted(
                      terms(List.copyOf(atomic.old())),
                      word(atomic.access()),
                      place(atomic.pointer(), atomic.index()),
                      terms(atomic.operands())));
      case Shuffle shuffle ->
          line(
              name(shuffle.target())
                  + " = "
                  + term(shuffle.value())
                  + " of lane "
                  + term(shuffle.lane()));
      case Synchronise kind -> line(word(kind));
    }
  }

  private String range(Range range) {
    return name(range.start()) + " ..< " + name(range.end()) + " of " + term(range.size());
  }

  private String term(Term term) {
    return switch (term) {
      case Local local -> name(local);
      case Term.Literal(Constant value) ->
          value.type() == Primitive.I64 ? Long.toString(value.bits()) : value.toString();
      case Term.Apply apply -> apply.operator() + "(" + terms(apply.operands()) + ")";
      case Term.Load load -> place(load.pointer(), load.index());
      case Term.Query query -> word(query);
    };
  }

  private String terms(List<Term> terms) {
    return String.join(", ", Lists.map(terms, this::term));
  }

  private String place(Pointer pointer, Term index) {
    return name(pointer) + "[" + term(index) + "]";
  }

  private String slots(List<? extends Slot> slots) {
    return String.join(", ", Lists.map(slots, (Slot slot) -> name(slot)));
  }

  private String name(Slot slot) {
    int number = names.size();
    return names.computeIfAbsent(slot, _ -> slot.name() + "_" + number);
  }

  private static String word(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  private void nest(String heading, List<Code> body) {
    line(heading + ":");
    depth++;
    body.forEach(this::code);
    depth--;
  }

  private void line(String line) {
    text.repeat("  ", depth).append(line).append('\n');
  }
}
