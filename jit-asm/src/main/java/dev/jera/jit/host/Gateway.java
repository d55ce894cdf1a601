package dev.jera.jit.host;

import dev.jera.core.EntryPoint;
import dev.jera.core.ValueType.Leaf;
import dev.jera.jit.execute.Blocks;
import dev.jera.jit.execute.Device;
import dev.jera.jit.execute.Routine;
import dev.jera.jit.execute.Strand;
import dev.jera.runtime.Buffer;
import dev.jera.runtime.Executable;
import dev.jera.runtime.Frame;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Carries a frame into an entry point's procedure, and its results out as buffers of their own. */
final class Gateway implements Executable.Entry {
  /** A result keeps a block that is larger than it needs by up to this factor, or this much. */
  private static final int SLACK_FACTOR = 16;

  private static final long SLACK_BYTES = 1 << 16;

  private final HostProgram program;
  private final Device device;
  private final Routine procedure;
  private final int parameters;
  private final int results;
  private final List<ArrayAt> arrayParameters = new ArrayList<>();
  private final List<ArrayAt> consumed = new ArrayList<>();
  private final List<ArrayAt> arrayResults = new ArrayList<>();

  /** An array whose pointer is at a position among the words, straight after its shape. */
  private record ArrayAt(int position, Leaf leaf) {
    long bytes(long[] words) {
      long bytes = leaf.primitive().bytes();
      for (int i = position - leaf.rank(); i < position; i++) {
        bytes = Blocks.times(bytes, words[i]);
      }
      return bytes;
    }
  }

  Gateway(HostProgram program, Device device, EntryPoint entry, Linker linker) {
    this.program = program;
    this.device = device;
    this.procedure = linker.load(entry.definition());
    int position = 0;
    for (EntryPoint.Parameter parameter : entry.parameters()) {
      List<ArrayAt> arrays = arrays(position, parameter.type().leaves());
      arrayParameters.addAll(arrays);
      consumed.addAll(parameter.consumed() ? arrays : List.of());
      position += Frame.width(parameter.type().leaves());
    }
    this.parameters = position;
    this.results = Frame.width(entry.result().leaves());
    arrayResults.addAll(arrays(0, entry.result().leaves()));
  }

  @Override
  public void call(Frame frame) {
    program.initialise();
    program.withStrand(strand -> run(strand, frame));
  }

  private void run(Strand strand, Frame frame) {
    strand.reserve(Math.max(parameters, results));
    for (int i = 0; i < parameters; i++) {
      strand.words[i] = frame.word(i);
    }
    for (ArrayAt array : arrayParameters) {
      strand.words[array.position()] = device.block(frame.buffer(array.position()));
    }
    procedure.run(strand, strand.words);
    for (int i = 0; i < results; i++) {
      frame.word(parameters + i, strand.words[i]);
    }
    if (arrayResults.isEmpty()) {
      strand.session.finish();
    } else {
      exportArrays(strand, frame);
    }
  }

  private void exportArrays(Strand strand, Frame frame) {
    List<Buffer> exported = new ArrayList<>(arrayResults.size());
    List<ArrayAt> reusable = new ArrayList<>(consumed);
    boolean complete = false;
    try {
      for (ArrayAt array : arrayResults) {
        long block = strand.words[array.position()];
        Buffer buffer = reuse(reusable, frame, block).orElse(null);
        if (buffer == null) {
          buffer = export(strand, block, array.bytes(strand.words));
          exported.add(buffer);
        }
        frame.buffer(parameters + array.position(), buffer);
      }
      strand.session.finish();
      complete = true;
    } finally {
      if (!complete) {
        exported.forEach(Buffer::close);
      }
    }
  }

  /** The consumed argument that is this block, which can be given back only once. */
  private Optional<Buffer> reuse(List<ArrayAt> reusable, Frame frame, long block) {
    for (int i = 0; i < reusable.size(); i++) {
      if (device.block(frame.buffer(reusable.get(i).position())) == block) {
        return Optional.of(frame.buffer(reusable.remove(i).position()));
      }
    }
    return Optional.empty();
  }

  /** The block itself if the call allocated it and no other result has it; otherwise a copy. */
  private static Buffer export(Strand strand, long block, long bytes) {
    long most = Math.max(SLACK_BYTES, Blocks.times(bytes, SLACK_FACTOR));
    Optional<Buffer> own = strand.blocks.export(block, most);
    if (own.isPresent()) {
      return own.get();
    }
    long copy = strand.blocks.allocate(bytes);
    strand.session.copy(block, copy, bytes);
    return strand.blocks.export(copy, bytes).orElseThrow();
  }

  private static List<ArrayAt> arrays(int start, List<Leaf> leaves) {
    List<ArrayAt> arrays = new ArrayList<>();
    int position = start;
    for (Leaf leaf : leaves) {
      if (leaf.rank() > 0) {
        arrays.add(new ArrayAt(position + leaf.rank(), leaf));
      }
      position += leaf.rank() + 1;
    }
    return arrays;
  }
}
