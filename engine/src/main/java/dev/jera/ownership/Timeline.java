package dev.jera.ownership;

import dev.jera.core.Body;
import dev.jera.core.Expression.If;
import dev.jera.core.Expression.Loop;
import dev.jera.core.Statement;
import dev.jera.core.Variable;
import dev.jera.core.Walker;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Numbers the statements of a body in the order of the text, and notes when each array is used. */
final class Timeline extends Walker {
  /** The times from one up to, but not including, another. */
  record Period(int from, int to) {}

  private final Map<Variable, List<Integer>> uses = new HashMap<>();
  private final IdentityHashMap<Statement, Integer> starts = new IdentityHashMap<>();
  private final IdentityHashMap<Statement, Integer> ends = new IdentityHashMap<>();
  private final IdentityHashMap<Statement, Period> otherwise = new IdentityHashMap<>();
  private int now;

  Timeline(Body body) {
    body(body);
  }

  int start(Statement statement) {
    return Objects.requireNonNull(starts.get(statement));
  }

  /** When a loop's body gives its results. */
  int end(Statement loop) {
    return Objects.requireNonNull(ends.get(loop));
  }

  /** When the whole body gives its results. */
  int end() {
    return now;
  }

  /** The second arm of a branch. */
  Period otherwise(Statement branch) {
    return Objects.requireNonNull(otherwise.get(branch));
  }

  /** How often, up to the limit, the array is used from a time on, outside the skipped periods. */
  int countUses(Variable array, int from, List<Period> skipped, int limit) {
    List<Integer> times = uses.getOrDefault(array, List.of());
    int count = 0;
    for (int k = times.size() - 1; k >= 0 && times.get(k) >= from && count < limit; k--) {
      int time = times.get(k);
      if (skipped.stream().noneMatch(period -> period.from() <= time && time < period.to())) {
        count++;
      }
    }
    return count;
  }

  @Override
  protected void use(Variable variable) {
    if (variable.isArray()) {
      uses.computeIfAbsent(variable, _ -> new ArrayList<>()).add(now);
    }
  }

  @Override
  public void statement(Statement statement) {
    starts.put(statement, ++now);
    if (statement.expression() instanceof If branch) {
      body(branch.then());
      int from = now + 1;
      body(branch.otherwise());
      otherwise.put(statement, new Period(from, now + 1));
    } else {
      expression(statement.expression());
      if (statement.expression() instanceof Loop) {
        ends.put(statement, now);
      }
    }
    now++;
  }

  @Override
  public void body(Body body) {
    statements(body.statements());
    now++;
    atoms(body.results());
  }
}
