package dev.jera.gpu.kernel;

import dev.jera.imp.Local;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.List;

/**
 * A sum of multiples of integer locals and a constant, modulo 2<sup>64</sup>.
 *
 * @param parts ordered by age, so that what a loop does not change is summed first
 */
record Linear(List<Part> parts, long constant) {
  record Part(int age, Local atom, long factor) {
    Part withFactor(long other) {
      return new Part(age, atom, other);
    }
  }

  static Linear of(long constant) {
    return new Linear(List.of(), constant);
  }

  Linear plus(long more) {
    return new Linear(parts, constant + more);
  }

  Linear plus(Linear other) {
    var sum = new ArrayList<Part>();
    int next = 0;
    for (Part part : parts) {
      while (next < other.parts.size() && other.parts.get(next).age() < part.age()) {
        sum.add(other.parts.get(next++));
      }
      boolean both = next < other.parts.size() && other.parts.get(next).age() == part.age();
      long factor = part.factor() + (both ? other.parts.get(next++).factor() : 0);
      if (factor != 0) {
        sum.add(part.withFactor(factor));
      }
    }
    sum.addAll(Lists.drop(other.parts, next));
    return new Linear(sum, constant + other.constant);
  }

  Linear minus(Linear other) {
    return plus(other.times(-1));
  }

  Linear times(long factor) {
    List<Part> scaled = Lists.map(parts, part -> part.withFactor(part.factor() * factor));
    return new Linear(Lists.filter(scaled, part -> part.factor() != 0), constant * factor);
  }

  /**
   * The parts whose factors the divisor divides, over the divisor, and the constant rounded down.
   */
  Linear over(long divisor) {
    List<Part> whole = Lists.filter(parts, part -> part.factor() % divisor == 0);
    return new Linear(
        Lists.map(whole, part -> part.withFactor(part.factor() / divisor)),
        Math.floorDiv(constant, divisor));
  }

  Linear withoutConstant() {
    return new Linear(parts, 0);
  }

  /** The greatest divisor of the number and all the factors. */
  long commonDivisor(long number) {
    long common = number;
    for (Part part : parts) {
      for (long other = part.factor(); other != 0; ) {
        long rest = common % other;
        common = other;
        other = rest;
      }
    }
    return common == Long.MIN_VALUE ? 1 : Math.abs(common);
  }

  /** How many times the other's parts stand among these, or 0 if they do not. */
  long multipleOf(Linear other) {
    long times = 0;
    for (Part wanted : other.parts) {
      long factor = 0;
      for (Part part : parts) {
        factor = part.atom() == wanted.atom() ? part.factor() : factor;
      }
      times = times == 0 ? factor / wanted.factor() : times;
      if (times == 0 || times * wanted.factor() != factor) {
        return 0;
      }
    }
    return times;
  }
}
