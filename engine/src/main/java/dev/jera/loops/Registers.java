package dev.jera.loops;

import dev.jera.imp.Code;
import dev.jera.imp.CodeRewriter;
import dev.jera.imp.CodeWalker;
import dev.jera.imp.Local;
import dev.jera.imp.Pointer;
import dev.jera.imp.Procedure;
import dev.jera.imp.Slot;
import dev.jera.imp.Term;
import dev.jera.imp.Terms;
import dev.jera.imp.Usage;
import dev.jera.util.Lists;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Turns a small block that one thread reaches only by literal indices into a local per element. */
final class Registers extends CodeRewriter {
  private static final int MOST_ELEMENTS = 16;

  private final Map<Pointer, List<Local>> cells;

  private Registers(Map<Pointer, List<Local>> cells) {
    this.cells = cells;
  }

  /** Gives the very same procedure if there is no such block. */
  static Procedure run(Procedure procedure) {
    var search = new Search(Census.of(procedure));
    search.block(procedure.body());
    procedure.results().forEach(search::read);
    return search.cells.isEmpty()
        ? procedure
        : procedure.withBody(new Registers(search.cells).block(procedure.body()));
  }

  @Override
  public Term term(Term term) {
    return term instanceof Term.Load load && cells.containsKey(load.pointer())
        ? cell(load.pointer(), load.index())
        : super.term(term);
  }

  @Override
  public void code(Code code) {
    switch (code) {
      case Code.Allocate allocate when cells.containsKey(allocate.target()) ->
          clear(allocate.target());
      case Code.Store store when cells.containsKey(store.pointer()) ->
          out.assign(cell(store.pointer(), store.index()), term(store.value()));
      case Code.Release release ->
          out.emit(new Code.Release(release.mark(), inMemory(release.keep())));
      case Code.For loop ->
          out.emit(
              new Code.For(
                  loop.index(),
                  term(loop.from()),
                  term(loop.to()),
                  loop.independent(),
                  inMemory(loop.scratch()),
                  out.block(
                      () -> {
                        // This shows that no cell carries a value from one iteration to the next.
                        loop.scratch().forEach(this::clear);
                        loop.body().forEach(this::code);
                      })));
      default -> super.code(code);
    }
  }

  private void clear(Pointer pointer) {
    for (Local cell : cells.getOrDefault(pointer, List.of())) {
      out.assign(cell, Terms.literal(cell.type(), 0));
    }
  }

  private List<Pointer> inMemory(List<Pointer> pointers) {
    return Lists.filter(pointers, pointer -> !cells.containsKey(pointer));
  }

  private Local cell(Pointer pointer, Term index) {
    return Objects.requireNonNull(cells.get(pointer)).get((int) Parts.number(index).orElseThrow());
  }

  /**
   * Any use of a pointer but a load or store at a literal index in range rules its block out. So
   * does a store that independent iterations share, since no local may pass between those.
   */
  private static final class Search extends CodeWalker {
    private final Census census;
    private Map<Pointer, List<Local>> cells = new HashMap<>();
    private Set<Pointer> shared = Set.of();

    Search(Census census) {
      this.census = census;
    }

    @Override
    protected void read(Slot slot) {
      if (slot instanceof Pointer pointer) {
        cells.remove(pointer);
      }
    }

    @Override
    public void term(Term term) {
      if (!(term instanceof Term.Load load && isCell(load.pointer(), load.index()))) {
        super.term(term);
      }
    }

    @Override
    public void code(Code code) {
      switch (code) {
        case Code.Allocate allocate -> {
          super.code(code);
          consider(allocate);
        }
        case Code.Store store
            when isCell(store.pointer(), store.index()) && !shared.contains(store.pointer()) ->
            term(store.value());
        case Code.For loop when loop.independent() -> independent(loop);
        case Code.Release _ -> {}
        case Code.Launch _, Code.GridLaunch _ -> kernel(code);
        default -> super.code(code);
      }
    }

    private void independent(Code.For loop) {
      Set<Pointer> outer = shared;
      shared = new HashSet<>(cells.keySet());
      loop.scratch().forEach(shared::remove);
      super.code(loop);
      shared = outer;
    }

    /** A kernel's own blocks may qualify, but none that it shares with the host. */
    private void kernel(Code launch) {
      Map<Pointer, List<Local>> onHost = cells;
      cells = new HashMap<>();
      super.code(launch);
      Map<Pointer, List<Local>> own = cells;
      cells = onHost;
      Usage.of(List.of(launch)).read().forEach(this::read);
      cells.putAll(own);
    }

    private void consider(Code.Allocate allocate) {
      Pointer target = allocate.target();
      long count = 1;
      for (Term size : allocate.shape()) {
        long length = Parts.number(size).orElse(-1);
        if (length < 0 || length > MOST_ELEMENTS || count * length > MOST_ELEMENTS) {
          return;
        }
        count *= length;
      }
      if (census.isSingle(target) && target.space() != Pointer.Space.SHARED) {
        cells.put(
            target, Lists.tabulate((int) count, _ -> new Local(target.name(), target.element())));
      }
    }

    private boolean isCell(Pointer pointer, Term index) {
      long position = Parts.number(index).orElse(-1);
      return position >= 0 && position < cells.getOrDefault(pointer, List.of()).size();
    }
  }
}
