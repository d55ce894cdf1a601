package dev.jera.optimise.fuse;

import dev.jera.core.Atom;
import dev.jera.core.Definition;
import dev.jera.core.Expression.Concatenate;
import dev.jera.core.Expression.Index;
import dev.jera.core.Expression.Parallel;
import dev.jera.core.Sink;
import dev.jera.core.Statement;
import dev.jera.core.Subscript;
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
import org.jspecify.annotations.Nullable;

/**
 * Scatters the parts of concatenated arrays one by one, so that they are never joined and can fuse
 * with what makes them. Parts of one size share a construct.
 */
public final class Unjoining extends Respacing {
  private static final int MOST_PARTS = 4;

  private final Map<Variable, Concatenate> joined;

  /** For the index of each scatter being split, the part that is being written. */
  private final Map<Atom, Place> places = new HashMap<>();

  private boolean changed;

  private record Place(List<Atom> sizes, int part, Atom index) {}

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
    var pass = new Unjoining(joined);
    return Optional.of(pass.definition(definition)).filter(_ -> pass.changed);
  }

  @Override
  public void statement(Statement old) {
    if (old.expression() instanceof Index(Variable array, List<Subscript> subscripts)
        && subscripts.getFirst() instanceof Subscript.At(Atom index)
        && places.get(index) instanceof Place place
        && joined.get(array) instanceof Concatenate concatenate
        && sizes(concatenate).equals(place.sizes())) {
      Variable row =
          out.index(variable(concatenate.parts().get(place.part())), List.of(place.index()));
      replace(old.result(), out.slice(row, subscripts(Lists.drop(subscripts, 1))));
    } else if (old.expression() instanceof Parallel reader
        && plainScatter(reader).orElse(null) instanceof Sink.Scatter scatter
        && source(reader) instanceof Concatenate concatenate) {
      changed = true;
      replace(
          old.results(), accumulate(scatter, write -> split(reader, sizes(concatenate), write)));
    } else {
      super.statement(old);
    }
  }

  /** A concatenation that the construct reads from end to end. */
  private @Nullable Concatenate source(Parallel reader) {
    for (Statement statement : reader.statements()) {
      if (joined.get(readInStep(reader, statement.expression())) instanceof Concatenate concatenate
          && reader.sizes().contains(concatenate.size())) {
        return concatenate;
      }
    }
    return null;
  }

  private void split(Parallel reader, List<Atom> sizes, Runnable write) {
    Variable whole = reader.axes().getFirst().index();
    for (Atom size : new LinkedHashSet<>(sizes)) {
      out.parallel(
          atom(size),
          reader.origin(),
          index -> {
            Atom position = index;
            for (int part = 0; part < sizes.size(); part++) {
              if (sizes.get(part).equals(size)) {
                replace(whole, position);
                places.put(whole, new Place(sizes, part, index));
                statements(reader.statements());
                write.run();
              }
              position = out.apply(Operator.ADD, position, atom(sizes.get(part)));
            }
            return List.of();
          });
    }
  }

  private static List<Atom> sizes(Concatenate concatenate) {
    return Lists.map(concatenate.parts(), part -> part.shape().getFirst());
  }
}
