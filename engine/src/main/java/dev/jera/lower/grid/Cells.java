package dev.jera.lower.grid;

import dev.jera.imp.CodeBuilder;
import dev.jera.imp.Local;
import dev.jera.imp.Pointer;
import dev.jera.imp.Term;
import dev.jera.lower.View;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.List;

/** An array of tuples, as one array for each part. */
record Cells(CodeBuilder code, List<View> arrays) {
  static Cells allocate(Grid grid, Pointer.Space space, List<Primitive> types, Term... shape) {
    return new Cells(
        grid.code, Lists.map(types, (Primitive type) -> grid.allocate(space, type, shape)));
  }

  List<Local> load(Term... indices) {
    return Lists.map(arrays, (View array) -> code.local("part", array.at(List.of(indices)).load()));
  }

  void store(List<? extends Term> value, Term... indices) {
    Lists.<View, Term>pairwise(
        arrays,
        value,
        (array, part) -> code.store(array.pointer(), array.at(List.of(indices)).offset(), part));
  }
}
