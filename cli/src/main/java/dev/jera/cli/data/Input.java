package dev.jera.cli.data;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.ReadableByteChannel;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;

/** Bytes that hold values, and a position in them. */
public final class Input {
  private final String name;
  private final MemorySegment bytes;
  private long position;

  private Input(String name, MemorySegment bytes) {
    this.name = name;
    this.bytes = bytes;
    if (peek() == 0xEF && peek(1) == 0xBB && peek(2) == 0xBF) {
      position = 3;
    } else if (peek() >= 0xFE && peek(1) >= 0xFE) {
      throw error("the text is in UTF-16; save it as UTF-8");
    }
  }

  public static Input ofText(String name, String text) {
    return new Input(name, MemorySegment.ofArray(text.getBytes(UTF_8)));
  }

  /** A file, unpacked if its name ends in {@code .gz}. */
  public static Input ofFile(Path file, Arena arena) throws IOException {
    try (FileChannel channel = FileChannel.open(file)) {
      if (!file.toString().endsWith(".gz")) {
        return ofChannel(file.toString(), channel, arena);
      }
      try (var unpacked = new GZIPInputStream(Channels.newInputStream(channel), 1 << 16)) {
        return ofStream(file.toString(), unpacked, arena);
      }
    }
  }

  /** The rest of a stream. */
  public static Input ofStream(String name, InputStream stream, Arena arena) throws IOException {
    return ofChannel(
        name,
        stream instanceof FileInputStream file ? file.getChannel() : Channels.newChannel(stream),
        arena);
  }

  private static Input ofChannel(String name, ReadableByteChannel channel, Arena arena)
      throws IOException {
    if (channel instanceof FileChannel file && file.size() > 0) {
      long start = file.position();
      return new Input(
          name, file.map(FileChannel.MapMode.READ_ONLY, start, file.size() - start, arena));
    }
    try (var spool = new Spool()) {
      spool.addAll(channel);
      return new Input(name, spool.join(arena));
    }
  }

  /** The same bytes, to be read again. */
  public Input fromStart() {
    return new Input(name, bytes);
  }

  /** The next byte, or -1 at the end. */
  int peek() {
    return peek(0);
  }

  int peek(int ahead) {
    long at = position + ahead;
    return at < bytes.byteSize() ? bytes.get(JAVA_BYTE, at) & 0xFF : -1;
  }

  void skip() {
    position++;
  }

  long position() {
    return position;
  }

  long remaining() {
    return bytes.byteSize() - position;
  }

  MemorySegment take(long count) {
    if (count > remaining()) {
      throw error("the data ends after " + remaining() + " of the next " + count + " bytes");
    }
    position += count;
    return bytes.asSlice(position - count, count);
  }

  /** Passes over white space and comments, and gives the byte after them. */
  int next() {
    while (true) {
      int next = peek();
      if (next == ' ' || (next >= '\t' && next <= '\r')) {
        position++;
      } else if (next == '-' && peek(1) == '-') {
        while (peek() != '\n' && peek() != '\r' && peek() != -1) {
          position++;
        }
      } else {
        return next;
      }
    }
  }

  /** Passes over a word if it comes next. */
  boolean accept(String word) {
    for (int i = 0; i < word.length(); i++) {
      if (peek(i) != word.charAt(i)) {
        return false;
      }
    }
    position += word.length();
    return true;
  }

  void expect(String word) {
    next();
    if (!accept(word)) {
      throw expected("'" + word + "'");
    }
  }

  String text(long from, long to) {
    return new String(bytes.asSlice(from, to - from).toArray(JAVA_BYTE), UTF_8);
  }

  BadInput expected(String what) {
    String ahead = text(position, position + Math.min(remaining(), 16)).split("\\s", 2)[0];
    String found = ahead.isEmpty() ? "white space" : "'" + ahead.replaceAll("\\p{C}", "?") + "'";
    return error("expected " + what + ", found " + (remaining() == 0 ? "the end" : found));
  }

  BadInput error(String message) {
    long line = 1;
    long lineStart = 0;
    for (long at = 0; at < position; at++) {
      if (bytes.get(JAVA_BYTE, at) == '\n') {
        line++;
        lineStart = at + 1;
      }
    }
    return new BadInput(name + ":" + line + ":" + (position - lineStart + 1) + ": " + message);
  }
}
