package dev.jera.optimise.fuse;

import dev.jera.core.Atom;
import dev.jera.core.Definition;
import dev.jera.core.Expression.Concatenate;
import dev.jera.core.Expression.Parallel;
import dev.jera.core.Variable;
import dev.jera.optimise.analysis.Overwrites;
import dev.jera.optimise.analysis.Statements;
import dev.jera.scalar.Operator;
import dev.jera.util.Lists;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Scatters the parts of concatenated arrays one by one, so that they are never joined and can fuse
 * with what makes them. Parts of one size share a construct.
 */
public final class Unjoining extends Respacing {
  private static final int MOST_PARTS = 4;

  private final Map<Variable, Concatenate> joined;

  private Unjoining(Map<Variable, Concatenate> joined) {
    this.joined = joined;
  }

  public static Optional<Definition> run(Definition definition) {
    var joined = new HashMap<Variable, Concatenate>();
    Statements.forEach(
        definition.body().statements(),
        statement -> {
          if (statement.expression() instanceof Concatenate concatenate
              && concatenate.parts().size() <= MOST_PARTS) {
            joined.put(statement.result(), concatenate);
          }
        });
    if (joined.isEmpty()) {
      return Optional.empty();
    }
    var overwrites = new Overwrites(definition);
    joined.values().removeIf(concatenate -> !overwrites.areStable(concatenate.parts()));
    return new Unjoining(joined).rewrite(definition);
  }

  @Override
  Optional<List<Variable>> respace(Parallel old) {
    return plainScatter(old)
        .flatMap(
            scatter ->
                source(old)
                    .map(whole -> accumulate(scatter, write -> split(old, sizes(whole), write))));
  }

  /** A concatenation that the construct reads from end to end. */
  private Optional<Concatenate> source(Parallel reader) {
    return reader.statements().stream()
        .map(statement -> joined.get(readInStep(reader, statement.expression())))
        .filter(whole -> whole != null && reader.sizes().contains(whole.size()))
        .findFirst();
  }

  private void split(Parallel reader, List<Atom> sizes, Runnable write) {
    for (Atom size : new LinkedHashSet<>(sizes)) {
      out.parallel(
          atom(size),
          reader.origin(),
          index -> {
            Atom position = index;
            for (int part = 0; part < sizes.size(); part++) {
              if (sizes.get(part).equals(size)) {
                point(reader, position, rows(sizes, part, index));
                write.run();
              }
              position = out.apply(Operator.ADD, position, atom(sizes.get(part)));
            }
            return List.of();
          });
    }
  }

  /** Reads from one part of each concatenation whose parts have the given sizes. */
  private Function<Variable, Optional<Variable>> rows(List<Atom> sizes, int part, Atom index) {
    return array ->
        Optional.ofNullable(joined.get(array))
            .filter(whole -> sizes(whole).equals(sizes))
            .map(whole -> out.index(variable(whole.parts().get(part)), List.of(index)));
  }

  private static List<Atom> sizes(Concatenate concatenate) {
    return Lists.map(concatenate.parts(), part -> part.shape().getFirst());
  }
}
