package dev.jera.cli.data;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.jera.core.ValueType.Leaf;
import dev.jera.scalar.Constant;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads values, each in the text or the binary format. */
public final class DataReader {
  static final int BINARY_VERSION = 2;
  private static final int HIGHEST_RANK = 255;

  private final Input input;
  private final Arena arena;

  public DataReader(Input input, Arena arena) {
    this.input = input;
    this.arena = arena;
  }

  public boolean hasNext() {
    return input.next() != -1;
  }

  /** All remaining values. A number without a suffix is an {@code i32} or an {@code f64}. */
  public List<Data> all() {
    return all(List.of());
  }

  /** All remaining values. A number without a suffix has the type of its leaf. */
  public List<Data> all(List<Leaf> expected) {
    var values = new ArrayList<Data>();
    while (hasNext()) {
      values.add(
          next(values.size() < expected.size() ? expected.get(values.size()).primitive() : null));
    }
    return values;
  }

  /** All remaining values, with a random one for each type such as {@code [100]f32}. */
  public List<Data> allOrRandom() {
    var values = new ArrayList<Data>();
    while (hasNext()) {
      List<Long> shape = dimensions();
      boolean isSpecialFloat = input.peek() == 'f' && input.peek(3) == '.';
      Primitive element = isSpecialFloat ? null : ScalarReader.typeName(input);
      if (element == null && !shape.isEmpty()) {
        throw input.expected("an element type");
      }
      values.add(element == null ? next(null) : RandomData.of(element, shape, arena));
    }
    return values;
  }

  public Data next(@Nullable Primitive assumed) {
    if (input.next() == 'b') {
      return binary();
    }
    if (input.accept("empty")) {
      return empty();
    }
    if (input.accept("\"")) {
      return string();
    }
    var scalars = new ScalarReader(input, assumed);
    var shape = new ArrayList<Long>();
    while (input.next() == '[') {
      if (shape.size() == HIGHEST_RANK) {
        throw input.error("an array has at most " + HIGHEST_RANK + " dimensions");
      }
      input.skip();
      shape.add(-1L);
    }
    if (shape.isEmpty()) {
      long bits = scalars.read();
      return Data.of(new Constant(scalars.type(), bits));
    }
    if (input.next() == ']') {
      throw input.error("an empty array is written with its type, as in empty([0]i32)");
    }
    if (input.peek() == 'e') {
      return emptyRows(shape);
    }
    try (var elements = new Spool()) {
      rows(
          0,
          true,
          shape,
          () -> {
            long bits = scalars.read();
            elements.add(scalars.type(), bits);
          });
      return new Data(scalars.type(), shape, elements.join(arena));
    }
  }

  private Data emptyRows(List<Long> shape) {
    var found = new ArrayList<Data>();
    rows(
        0,
        true,
        shape,
        () -> {
          input.expect("empty");
          found.add(empty());
          if (!found.getLast().type().equals(found.getFirst().type())) {
            throw input.error("the rows before this one are of type " + found.getFirst().type());
          }
        });
    Data row = found.getFirst();
    return Data.allocate(row.element(), Lists.concat(shape, row.shape()), arena);
  }

  /** Reads an array at some depth. The brackets that open the very first rows are already read. */
  private void rows(int depth, boolean opened, List<Long> shape, Runnable element) {
    if (!opened) {
      input.expect("[");
    }
    long count = 0;
    do {
      if (depth + 1 < shape.size()) {
        rows(depth + 1, opened && count == 0, shape, element);
      } else {
        element.run();
      }
      count++;
    } while (input.next() == ',' && input.accept(",") && input.next() != ']');
    if (!input.accept("]")) {
      throw input.expected("',' or ']'");
    }
    long before = shape.set(depth, count);
    if (before >= 0 && before != count) {
      throw input.error("this row has " + count + " elements, but those before it have " + before);
    }
  }

  private Data string() {
    int length = 0;
    for (; input.peek(length) != '"'; length++) {
      if (input.peek(length) == -1 || input.peek(length) == '\\') {
        throw input.error("a string needs a closing quote, and may have no escapes");
      }
    }
    MemorySegment bytes = input.take(length + 1L).asSlice(0, length);
    return new Data(Primitive.U8, List.of((long) length), bytes);
  }

  private Data empty() {
    input.expect("(");
    List<Long> shape = dimensions();
    Primitive element = ScalarReader.typeName(input);
    if (element == null) {
      throw input.expected("an element type");
    }
    input.expect(")");
    if (!shape.contains(0L)) {
      throw input.error("an empty array needs a dimension of size 0");
    }
    return Data.allocate(element, shape, arena);
  }

  private List<Long> dimensions() {
    var shape = new ArrayList<Long>();
    while (input.next() == '[') {
      input.skip();
      var scalars = new ScalarReader(input, Primitive.I64);
      long size = scalars.read();
      if (size < 0 || !scalars.type().isInteger()) {
        throw input.error("a size must be a whole number that is not negative");
      }
      shape.add(size);
      input.expect("]");
    }
    return shape;
  }

  private Data binary() {
    MemorySegment header = input.take(7);
    int version = header.get(JAVA_BYTE, 1);
    if (version != BINARY_VERSION) {
      throw input.error("binary data must have version " + BINARY_VERSION + ", not " + version);
    }
    int rank = header.get(JAVA_BYTE, 2) & 0xFF;
    String name = new String(header.asSlice(3).toArray(JAVA_BYTE), US_ASCII).strip();
    Primitive element =
        Primitive.named(name).orElseThrow(() -> input.error("binary data of an unknown type"));
    List<Long> shape =
        Lists.tabulate(rank, _ -> input.take(Long.BYTES).get(JAVA_LONG_UNALIGNED, 0));
    if (shape.stream().anyMatch(size -> size < 0)) {
      throw input.error("binary data with a size of 2^63 or more");
    }
    MemorySegment bytes = input.take(Data.byteSize(element, shape));
    if (element == Primitive.BOOL) {
      for (long at = 0; at < bytes.byteSize(); at++) {
        if ((bytes.get(JAVA_BYTE, at) & ~1) != 0) {
          throw input.error("binary data with a bool that is neither 0 nor 1");
        }
      }
    }
    return new Data(element, shape, bytes);
  }
}
