package dev.jera.jit.bytecode;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;

/**
 * Gives a method's variables their places in its frame. Those of one type share a place if their
 * lives do not overlap, since HotSpot's compilers copy the whole frame at each call and branch.
 */
final class Slots {
  private final Map<Variable, Life> lives = new LinkedHashMap<>();
  private final List<Loop> loops = new ArrayList<>();
  private int next = 1;

  /** Positions count instructions. */
  private static final class Life {
    final Variable variable;
    int first;
    int last;

    Life(Variable variable, int first) {
      this.variable = variable;
      this.first = first;
    }
  }

  private record Loop(int start, int end) {}

  void parameter(Variable parameter) {
    parameter.position = fresh(parameter);
  }

  void access(Variable variable, int at) {
    if (variable.position == Variable.UNPLACED) {
      lives.computeIfAbsent(variable, _ -> new Life(variable, at)).last = at;
    }
  }

  /** Inner loops come first. */
  void loop(int start, int end) {
    loops.add(new Loop(start, end));
  }

  void assign() {
    List<Life> all = new ArrayList<>(lives.values());
    all.forEach(this::lengthen);
    all.sort(Comparator.comparingInt(life -> life.first));
    var living = new PriorityQueue<Life>(Comparator.comparingInt(life -> life.last));
    var free = new HashMap<Class<?>, Deque<Integer>>();
    for (Life life : all) {
      while (!living.isEmpty() && living.element().last < life.first) {
        Variable dead = living.remove().variable;
        free.computeIfAbsent(dead.type(), _ -> new ArrayDeque<>()).push(dead.position);
      }
      Deque<Integer> places = free.get(life.variable.type());
      life.variable.position =
          places == null || places.isEmpty() ? fresh(life.variable) : places.pop();
      living.add(life);
    }
  }

  /** A value that enters a loop is needed until the loop ends. */
  private void lengthen(Life life) {
    if (life.variable.readEarly) {
      life.first = -1;
    }
    for (Loop loop : loops) {
      if (life.first < loop.start() && loop.start() <= life.last) {
        life.last = Math.max(life.last, loop.end());
      }
    }
  }

  private int fresh(Variable variable) {
    int position = next;
    next += Instructions.width(variable.type());
    return position;
  }
}
