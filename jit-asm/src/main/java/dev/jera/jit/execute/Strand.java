package dev.jera.jit.execute;

import dev.jera.runtime.Failure;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One thread's part in one call: its blocks, its depth of recursion, and whether it must stop. */
public final class Strand {
  /** The stack that a call may take from the thread that it finds itself on. */
  private static final long BORROWED_STACK = 192 << 10;

  /** The stack that it may take in all, on a thread of its own. */
  private static final long OWN_STACK = DeepStack.BYTES / 2;

  private static final int SPINS_BEFORE_YIELD = 1 << 10;
  private static final int FEWEST_WORDS = 12;
  private static final long[] EMPTY = {};

  /** Where the arguments and results of a routine are put, after {@link #reserve}. */
  public long[] words = EMPTY;

  public final Device.Session session;
  public final Blocks blocks;

  /** The number of this strand among those that share a kernel. */
  public final long worker;

  /** The address of a word that may be written and is never read. */
  public final long nowhere = Memory.nowhere();

  private final Cutoff cutoff;

  /** Null once closed, so that a strand that is kept for another call keeps no thread. */
  private @Nullable Thread caller;

  private long box;
  private long depth;
  private long allowedDepth = BORROWED_STACK;
  private int pauses;

  /** The strand of a call that the current thread makes. */
  public Strand(Device.Session session) {
    this(session, Thread.currentThread(), 0, Cutoff.NEVER);
  }

  private Strand(Device.Session session, @Nullable Thread caller, long worker, Cutoff cutoff) {
    this.session = session;
    this.blocks = new Blocks(session);
    this.caller = caller;
    this.worker = worker;
    this.cutoff = cutoff;
  }

  /** A strand that runs boxes of a kernel that this one launches. */
  public Strand helper(Device.Session helperSession, long number, Cutoff shared) {
    var helper = new Strand(helperSession, caller, number, shared);
    if (number == 0) {
      helper.depth = depth;
      helper.allowedDepth = allowedDepth;
    }
    return helper;
  }

  /** Whether other threads are running the same kernel. */
  public boolean isHelper() {
    return !cutoff.equals(Cutoff.NEVER);
  }

  /** Notes which box a helper is about to run. */
  public void beginBox(long number) {
    box = number;
    poll();
  }

  /** Runs a box, and frees the blocks that it leaves behind. */
  public void run(BoxCode code, long[] arguments, long[] ends) {
    long mark = blocks.mark();
    code.run(this, arguments, ends);
    blocks.releaseAbove(mark);
  }

  /** Frees the strand's blocks and ends its session. */
  public void close() {
    blocks.releaseAbove(0);
    caller = null;
    session.close();
  }

  /** Readies a closed strand for a call that the current thread makes. */
  public Strand reopen() {
    caller = Thread.currentThread();
    depth = 0;
    return this;
  }

  /** Makes {@link #words} at least this long, forgetting its contents. */
  public void reserve(int count) {
    if (words.length < count) {
      words = new long[Math.max(count, FEWEST_WORDS)];
    }
  }

  public void fillWords(long[] contents) {
    words = contents.clone();
  }

  /** The first words, in an array of their own. */
  public long[] copyWords(int count) {
    return Arrays.copyOf(words, count);
  }

  /** Stops the strand if the call is interrupted or its work is no longer wanted. */
  public void poll() {
    if (cutoff.excludes(box) || Objects.requireNonNull(caller).isInterrupted()) {
      throw new Failure.Interrupted();
    }
  }

  /** One turn of a wait for another strand, which may itself be waiting for a core. */
  @SuppressWarnings("ThreadPriorityCheck") // Only speed depends on the yield.
  public void pause() {
    poll();
    if (cutoff.isSet()) {
      throw new Failure.Interrupted();
    }
    if (++pauses % SPINS_BEFORE_YIELD == 0) {
      Thread.yield();
    } else {
      Thread.onSpinWait();
    }
  }

  /** Notes a new stack frame, and says whether it fits. If not, call through {@link #descend}. */
  public boolean enter(int frameBytes) {
    poll();
    depth += frameBytes;
    return depth < allowedDepth;
  }

  public void leave(int frameBytes) {
    depth -= frameBytes;
  }

  /** Runs a procedure on a thread with a deep stack, and waits for it. */
  public void descend(Routine procedure) {
    if (allowedDepth == OWN_STACK) {
      throw tooDeep();
    }
    allowedDepth = OWN_STACK;
    try {
      var _ =
          DeepStack.call(
              () -> {
                procedure.run(this, words);
                return this;
              });
    } finally {
      allowedDepth = BORROWED_STACK;
    }
  }

  /** What the caller of an entry point should see for something that generated code threw. */
  public static RuntimeException unchecked(Throwable thrown) {
    return switch (thrown) {
      case StackOverflowError _ -> tooDeep();
      case RuntimeException exception -> exception;
      case Error error -> throw error;
      default -> new IllegalStateException(thrown);
    };
  }

  private static Failure tooDeep() {
    return new Failure.Exhausted("the program ran out of stack: its recursion is too deep");
  }
}
