package dev.jera.extract;

import dev.jera.core.Builder;
import dev.jera.core.Combiner;
import dev.jera.core.CoreProgram;
import dev.jera.core.Definition;
import dev.jera.core.Expression;
import dev.jera.core.Expression.Call;
import dev.jera.core.Expression.Parallel;
import dev.jera.core.Level;
import dev.jera.core.Origin;
import dev.jera.core.Rewriter;
import dev.jera.core.Statement;
import dev.jera.core.Target;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Walks the program, has each nest on the host planned, and assigns the levels inside kernels. */
public final class Extraction extends Rewriter {
  /** Who runs a statement. */
  private enum Runner {
    HOST,
    BLOCK,
    THREAD
  }

  private final Program program;
  private Runner runner;

  /** What the definitions being extracted share. */
  private record Program(
      Target target,
      Map<String, Definition> originals,
      Set<String> requested,
      List<Definition> finished) {}

  private Extraction(Program program, Runner runner) {
    super(new Builder());
    this.program = program;
    this.runner = runner;
  }

  public static CoreProgram run(CoreProgram input, Target target) {
    var program = new Program(target, input.byName(), new HashSet<>(), new ArrayList<>());
    input
        .entryPoints()
        .forEach(entry -> new Extraction(program, Runner.HOST).request(entry.definition()));
    return new CoreProgram(program.finished(), input.entryPoints());
  }

  /** Extracts the copy of a definition that suits the current runner, and gives its name. */
  private String request(String function) {
    Definition original = original(function);
    boolean onHost = runner == Runner.HOST || original.kind() == Definition.Kind.CONSTANT;
    String name = onHost ? function : function + "'sequential";
    if (program.requested().add(name)) {
      Definition copy =
          new Extraction(program, onHost ? Runner.HOST : Runner.THREAD).definition(original);
      program
          .finished()
          .add(new Definition(name, copy.kind(), copy.parameters(), copy.results(), copy.body()));
    }
    return name;
  }

  private Definition original(String function) {
    return Objects.requireNonNull(program.originals().get(function), function);
  }

  @Override
  public void statement(Statement old) {
    if (runner == Runner.HOST
        && old.expression() instanceof Parallel nest
        && nest.level() == Level.OPEN) {
      Predicate<Call> isConstant =
          call -> original(call.function()).kind() == Definition.Kind.CONSTANT;
      replace(old.results(), inline(Versions.plan(nest, program.target(), isConstant)));
    } else {
      super.statement(old);
    }
  }

  @Override
  public Expression expression(Expression old) {
    return old instanceof Call call
        ? new Call(request(call.function()), atoms(call.arguments()))
        : super.expression(old);
  }

  @Override
  public Parallel parallel(Parallel old) {
    Parallel placed =
        switch (runner) {
          case HOST -> old;
          case BLOCK -> Nests.collapse(old).at(Level.WITHIN_BLOCK);
          case THREAD -> old.at(Level.SEQUENTIAL);
        };
    boolean hostInside =
        runner == Runner.HOST
            && old.level() == Level.SEQUENTIAL
            && !old.origin().hints().contains(Origin.Hint.SEQUENTIAL_INNER);
    Runner inside =
        hostInside ? Runner.HOST : placed.level() == Level.BLOCKS ? Runner.BLOCK : Runner.THREAD;
    return as(inside, () -> super.parallel(placed));
  }

  @Override
  public Combiner combiner(Combiner old) {
    return as(Runner.THREAD, () -> super.combiner(old));
  }

  private <T> T as(Runner inner, Supplier<T> action) {
    Runner outer = runner;
    runner = inner;
    T result = action.get();
    runner = outer;
    return result;
  }
}
