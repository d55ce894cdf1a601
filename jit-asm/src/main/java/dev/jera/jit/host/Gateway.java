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
import org.jspecify.annotations.Nullable;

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
    int done = 0;
    try {
      for (; done < arrayResults.size(); done++) {
        ArrayAt array = arrayResults.get(done);
        long block = strand.words[array.position()];
        Buffer given = consumedAs(block, frame);
        frame.buffer(
            parameters + array.position(),
            given == null || isResult(given, frame, done)
                ? export(strand, block, array.bytes(strand.words))
                : given);
      }
      strand.session.finish();
    } catch (RuntimeException | Error failure) {
      for (ArrayAt array : arrayResults.subList(0, done)) {
        Buffer result = frame.buffer(parameters + array.position());
        if (consumedAs(device.block(result), frame) == null) {
          result.close();
        }
      }
      throw failure;
    }
  }

  /** The consumed argument that is this block. */
  private @Nullable Buffer consumedAs(long block, Frame frame) {
    for (ArrayAt array : consumed) {
      if (device.block(frame.buffer(array.position())) == block) {
        return frame.buffer(array.position());
      }
    }
    return null;
  }

  /** Whether one of the first so many results has the buffer, which can be given back only once. */
  private boolean isResult(Buffer buffer, Frame frame, int count) {
    return arrayResults.subList(0, count).stream()
        .anyMatch(array -> frame.buffer(parameters + array.position()).equals(buffer));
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
