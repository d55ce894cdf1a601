package dev.jera.check;

import dev.jera.check.Aliases.Memory;
import dev.jera.check.Aliases.Owner;
import dev.jera.diagnostic.Diagnostic;
import dev.jera.diagnostic.Diagnostic.Kind;
import dev.jera.diagnostic.Rejection;
import dev.jera.diagnostic.Span;
import dev.jera.util.Lists;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** What has been consumed and what has been read, at some point in evaluating a definition. */
final class Ledger {
  static final String COPY = "use a `copy` of it";

  /** A function's or a loop's body, which may run many times and so consumes only its own. */
  static final class Frame {
    final int start;
    final String name;

    /** The memory from outside that it reads, and where it first does. */
    final Map<Memory, Span> read = new LinkedHashMap<>();

    private final int consumedBefore;

    private Frame(int start, String name, int consumedBefore) {
      this.start = start;
      this.name = name;
      this.consumedBefore = consumedBefore;
    }

    boolean owns(Memory memory) {
      return memory.birth > start;
    }
  }

  private final Deque<Frame> frames = new ArrayDeque<>();
  private final List<Memory> consumed = new ArrayList<>();
  private int clock;

  Memory allocate(String name, Span span, Owner owner) {
    return new Memory(name, span, owner, owner == Owner.PROGRAM ? 0 : ++clock);
  }

  Frame enter(String name) {
    frames.push(new Frame(clock, name, consumed.size()));
    return frames.element();
  }

  /** Ends the innermost frame, and gives what it consumed. */
  Map<Memory, Span> leave() {
    Frame frame = frames.pop();
    frame.read.forEach(this::noteRead);
    return undo(frame.consumedBefore);
  }

  /** Grows whenever something is consumed. */
  int position() {
    return consumed.size();
  }

  /** Takes back, and gives, what has been consumed since a position. */
  Map<Memory, Span> undo(int position) {
    var undone = new LinkedHashMap<Memory, Span>();
    List<Memory> recent = Lists.drop(consumed, position);
    for (Memory memory : recent) {
      undone.put(memory, Objects.requireNonNull(memory.consumed));
      memory.consumed = null;
    }
    recent.clear();
    return undone;
  }

  /** Requires that no leaf of what is at a span has been consumed. */
  void read(Span span, List<Aliases> leaves) {
    for (Aliases leaf : leaves) {
      for (Memory memory : leaf.memory()) {
        if (memory.consumed != null) {
          throw useAfterConsumption(span, memory, memory.consumed);
        }
        noteRead(memory, span);
      }
    }
  }

  private void noteRead(Memory memory, Span span) {
    Frame frame = frames.peek();
    if (frame != null && !frame.owns(memory)) {
      frame.read.putIfAbsent(memory, span);
    }
  }

  void consume(Span span, Aliases leaf) {
    read(span, List.of(leaf));
    for (Memory memory : leaf.memory()) {
      Frame frame = frames.element();
      if (memory.owner == Owner.PROGRAM) {
        throw refusal(span, memory, "a global constant").hint(COPY).reject(span, "");
      }
      if (!frame.owns(memory)) {
        throw refusal(
                span, memory, "from outside this " + frame.name + ", which may run more than once")
            .hint(COPY + ", or pass it in as a parameter")
            .reject(span, "");
      }
      if (memory.owner == Owner.CALLER) {
        throw refusal(span, memory, "a parameter that is not marked as consumed")
            .hint("put `*` before the parameter's type, or " + COPY)
            .reject(span, "");
      }
      markConsumed(memory, span);
    }
  }

  void markConsumed(Memory memory, Span span) {
    if (memory.consumed == null) {
      memory.consumed = span;
      consumed.add(memory);
    }
  }

  private static Mismatch refusal(Span span, Memory memory, String reason) {
    return new Mismatch(
            Kind.CONSUMPTION,
            "cannot consume "
                + subject(span, memory)
                + (isNamedAt(span, memory) ? ", which is " : ", ")
                + reason)
        .note(memory.span, memory.name + " is bound here");
  }

  static Rejection useAfterConsumption(Span span, Memory memory, Span consumed) {
    return new Rejection(
        new Diagnostic(
                Kind.CONSUMPTION,
                span,
                subject(span, memory)
                    + (isNamedAt(span, memory) ? "" : ",")
                    + " is used after it is consumed")
            .note(consumed, memory.name + " is consumed here")
            .hint("consume a `copy` of it, or move this use before that"));
  }

  private static boolean isNamedAt(Span span, Memory memory) {
    return memory.name.equals("`" + TypePrinter.written(span) + "`");
  }

  private static String subject(Span span, Memory memory) {
    String written = TypePrinter.written(span);
    return isNamedAt(span, memory)
        ? memory.name
        : (written.length() > 30 ? "this" : "`" + written + "`")
            + ", which may share memory with "
            + memory.name;
  }
}
