package dev.jera.lower.grid;

import dev.jera.core.Level;
import dev.jera.core.Sink;
import dev.jera.imp.Pointer;
import dev.jera.imp.Procedure;
import dev.jera.lower.Lowering;
import dev.jera.lower.Points;
import dev.jera.lower.Site;
import dev.jera.lower.Value;
import dev.jera.lower.View;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The host of a GPU program: picks the algorithm for each kernel. */
public final class GridHost implements Site {
  /** The blocks in which whole reductions leave their results. */
  private final Set<Pointer> packed = new HashSet<>();

  public GridHost() {}

  @Override
  public Procedure improve(Procedure procedure) {
    return packed.isEmpty() ? procedure : Residence.run(procedure, packed);
  }

  @Override
  public List<Value> run(Lowering lowering, Points points) {
    if (points.parallel().level() == Level.BLOCKS) {
      points.prepare();
      ThreadBlock.launch(points);
    } else if (!Point.carries(points)) {
      new Maps(points).launch();
    } else {
      points.prepare();
      return points.results(Point.isScalar(points) ? carry(points) : new Chunks(points).launch());
    }
    return points.results(Map.of());
  }

  private Map<Sink, List<Value>> carry(Points points) {
    var point = new Point(points, Point.sharedWriters(points));
    var grid = new Grid(points);
    var totals = new Totals(point);
    totals.packed.ifPresent(words -> packed.add(words.pointer()));
    if (points.parallel().scans()) {
      new Scans(grid, point, totals).launch();
    } else {
      Products.launchOr(grid, point, totals, () -> new Reductions(grid).launch(point, totals));
    }
    return totals.read();
  }

  @Override
  public void copy(Lowering lowering, View to, View from) {
    Transposes.launchOr(lowering, to, from, () -> Site.super.copy(lowering, to, from));
  }
}
