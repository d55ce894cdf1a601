package dev.jera.imp;

import dev.jera.util.Lists;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** The slots that some code reads and writes, each in order of first appearance. */
public record Usage(Set<Slot> read, Set<Slot> written) {
  /** For example {@code Usage.in(walker -> walker.term(term))}. */
  public static Usage in(Consumer<CodeWalker> walk) {
    var usage = new Usage(new LinkedHashSet<>(), new LinkedHashSet<>());
    walk.accept(
        new CodeWalker() {
          @Override
          protected void read(Slot slot) {
            usage.read.add(slot);
          }

          @Override
          protected void write(Slot slot) {
            usage.written.add(slot);
          }
        });
    return usage;
  }

  public static Usage of(List<Code> block) {
    return in(walker -> walker.block(block));
  }

  /** What is read and never written: for a kernel's body, what it takes from the host. */
  public List<Slot> free() {
    return Lists.filter(read, slot -> !written.contains(slot));
  }

  /** How many statements the block has, at any depth. */
  public static int statements(List<Code> block) {
    return count(block, _ -> true);
  }

  /** How many of them pass the test. */
  public static int count(List<Code> block, Predicate<Code> test) {
    int[] count = {0};
    var _ = contains(block, code -> test.test(code) && ++count[0] < 0);
    return count[0];
  }

  /** Whether any statement in the block, at any depth, passes the test. */
  public static boolean contains(List<Code> block, Predicate<Code> test) {
    var search =
        new CodeWalker() {
          boolean found;

          @Override
          public void code(Code code) {
            found = found || test.test(code);
            if (!found) {
              super.code(code);
            }
          }

          @Override
          public void term(Term term) {}
        };
    search.block(block);
    return search.found;
  }
}
