package dev.jera.cli.data;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.jera.scalar.Constant;
import dev.jera.scalar.Primitive;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.WritableByteChannel;

/** Writes values in the text or the binary format. Floats read back to the same bits. */
public final class DataWriter {
  private static final int CHUNK = 1 << 16;

  private final OutputStream out;
  private final StringBuilder text = new StringBuilder();

  public DataWriter(OutputStream out) {
    this.out = out;
  }

  public void binary(Data data) throws IOException {
    var header = ByteBuffer.allocate(7 + Long.BYTES * data.shape().size());
    header.order(ByteOrder.LITTLE_ENDIAN).put((byte) 'b').put((byte) DataReader.BINARY_VERSION);
    String type = data.element().toString();
    header.put((byte) data.shape().size());
    header.put((" ".repeat(4 - type.length()) + type).getBytes(US_ASCII));
    data.shape().forEach(header::putLong);
    out.write(header.array());
    WritableByteChannel channel = Channels.newChannel(out);
    long size = data.bytes().byteSize();
    for (long at = 0; at < size; ) {
      at += channel.write(data.bytes().asSlice(at, Math.min(size - at, 1 << 24)).asByteBuffer());
    }
  }

  /** Writes a value on a line of its own. */
  public void text(Data data) throws IOException {
    if (data.count() == 0) {
      text.append("empty(").append(data.type()).append(')');
    } else {
      rows(data, 0, 0, data.element().toString());
    }
    text.append('\n');
    flush();
  }

  /** Writes the rows that start at an element, and gives the element after them. */
  private long rows(Data data, int depth, long index, String suffix) throws IOException {
    if (depth == data.shape().size()) {
      append(text, data.get(index), suffix);
      if (text.length() > CHUNK) {
        flush();
      }
      return index + 1;
    }
    text.append('[');
    for (long row = 0, count = data.shape().get(depth); row < count; row++) {
      text.append(row == 0 ? "" : ", ");
      index = rows(data, depth + 1, index, suffix);
    }
    text.append(']');
    return index;
  }

  private void flush() throws IOException {
    out.write(text.toString().getBytes(ISO_8859_1));
    text.setLength(0);
  }

  public static String text(Constant scalar) {
    var text = new StringBuilder();
    append(text, scalar, scalar.type().toString());
    return text.toString();
  }

  private static void append(StringBuilder text, Constant scalar, String suffix) {
    Primitive type = scalar.type();
    if (type == Primitive.BOOL) {
      text.append(scalar.bits() != 0);
    } else if (type == Primitive.U64) {
      text.append(Long.toUnsignedString(scalar.bits())).append(suffix);
    } else if (type.isInteger()) {
      text.append(scalar.bits()).append(suffix);
    } else if (!Double.isFinite(scalar.asDouble())) {
      text.append(scalar.asDouble() < 0 ? "-" : "").append(suffix);
      text.append(Double.isNaN(scalar.asDouble()) ? ".nan" : ".inf");
    } else {
      double value = scalar.asDouble();
      String digits =
          type == Primitive.F64 ? Double.toString(value) : Float.toString((float) value);
      text.append(digits.replace('E', 'e')).append(suffix);
    }
  }
}
