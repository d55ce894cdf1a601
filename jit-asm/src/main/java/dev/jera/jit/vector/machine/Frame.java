package dev.jera.jit.vector.machine;

import dev.jera.imp.Code;
import dev.jera.imp.Pointer;
import dev.jera.imp.Terms;
import dev.jera.scalar.Primitive;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** The block through which a kernel's vectors pass to scalar code and between methods. */
public final class Frame {
  private static final int ALIGNMENT = 64;

  private final Pointer block = new Pointer("frame", Primitive.U8);
  private final Map<Primitive, Pointer> views = new EnumMap<>(Primitive.class);
  private long bytes;

  /** Room for some elements, from an index on. */
  public record Place(Pointer pointer, long index) {}

  public Place reserve(Primitive element, int count) {
    Pointer view = views.computeIfAbsent(element, _ -> new Pointer("frame_" + element, element));
    var place = new Place(view, bytes / element.bytes());
    bytes += Math.ceilDiv(count * element.bytes(), ALIGNMENT) * (long) ALIGNMENT;
    return place;
  }

  /** The statements that make the block, once all places are reserved. */
  public List<Code> allocation() {
    List<Code> code = new ArrayList<>();
    if (bytes > 0) {
      code.add(new Code.Allocate(block, List.of(Terms.literal(bytes))));
      views.values().forEach(view -> code.add(new Code.Alias(view, block)));
    }
    return code;
  }
}
