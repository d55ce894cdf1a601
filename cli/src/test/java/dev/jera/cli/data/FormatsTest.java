package dev.jera.cli.data;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jera.runtime.Elements;
import dev.jera.scalar.Constant;
import dev.jera.scalar.Primitive;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class FormatsTest {
  private static List<Data> read(byte[] bytes) throws IOException {
    Arena arena = Arena.ofAuto();
    return new DataReader(Input.ofStream("input", new ByteArrayInputStream(bytes), arena), arena)
        .all();
  }

  private static byte[] write(List<Data> values, boolean binary) throws IOException {
    var out = new ByteArrayOutputStream();
    for (Data value : values) {
      if (binary) {
        new DataWriter(out).binary(value);
      } else {
        new DataWriter(out).text(value);
      }
    }
    return out.toByteArray();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1 2.5 true | 1i32 2.5f64 true
          [[1u8, 2],[3,0xff,]] -- the end | [[1u8, 2u8], [3u8, 255u8]]
          [1f16, -f16.inf, f16.nan, -0] | [1.0f16, -f16.inf, f16.nan, -0.0f16]
          18446744073709551615u64 -9223372036854775808i64 | 18446744073709551615u64 -9223372036854775808i64
          1_000e-10f32 0x1.8p1 0b101i8 | 1.0e-7f32 3.0f64 5i8
          16777217.000000001f32 | 1.6777218e7f32
          empty([2][0]bool) "hi" | empty([2][0]bool) [104u8, 105u8]
          """)
  void readsText(String given, String canonical) throws IOException {
    byte[] text = write(read(("\uFEFF" + given + "\r\n").getBytes(UTF_8)), false);
    assertEquals(canonical, new String(text, UTF_8).strip().replace('\n', ' '));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          [[1, 2], [3]] | this row has 1 elements
          [1, 2 | found the end
          [1, 2i64] | cannot hold
          [] | empty([0]i32)
          empty([1]i32) | size 0
          1.5i32 | not of type i32
          1,5 | input:1:2
          12abc | found 'abc'
          0b1e3 | found 'e3'
          """)
  void refusesMalformedText(String given, String phrase) {
    String message = assertThrows(BadInput.class, () -> read(given.getBytes(UTF_8))).getMessage();
    assertTrue(message.contains(phrase), message);
  }

  @ParameterizedTest
  @EnumSource(Primitive.class)
  void anyBitsSurviveBothFormats(Primitive type) throws IOException {
    var random = new SplittableRandom(type.name().hashCode());
    Data data = Data.allocate(type, List.of(40L, 50L), Arena.ofAuto());
    for (int i = 0; i < data.count(); i++) {
      var value = new Constant(type, type == Primitive.BOOL ? i % 2 : random.nextLong());
      Elements.set(
          data.bytes(),
          type,
          i,
          type.isFloat() && Double.isNaN(value.asDouble()) ? 0 : value.bits());
    }
    for (boolean binary : List.of(true, false)) {
      Data back = read(write(List.of(data), binary)).getFirst();
      assertEquals(data.type(), back.type());
      assertEquals(-1, data.bytes().mismatch(back.bytes()));
    }
  }

  @Test
  void refusesTruncatedAndBoastfulBinaryData() throws IOException {
    byte[] whole = write(read("[[1i64, 2]]".getBytes(UTF_8)), true);
    for (int length = 1; length < whole.length; length++) {
      byte[] part = Arrays.copyOf(whole, length);
      assertThrows(BadInput.class, () -> read(part));
    }
    for (int size : List.of(12, 14)) {
      whole[size] = 0x7F;
      assertThrows(BadInput.class, () -> read(whole));
    }
  }

  @Test
  void aNumberMustFitTheTypeThatIsExpected() {
    var reader = new DataReader(Input.ofText("input", "255 256"), Arena.ofAuto());
    assertEquals(255, reader.next(Primitive.U8).get(0).bits());
    assertThrows(BadInput.class, () -> reader.next(Primitive.U8));
  }

  @Test
  void floatsAreComparedWithinATolerance() throws IOException {
    List<Data> expected = read("[[1000.0, 1], [f64.nan, f64.inf]]".getBytes(UTF_8));
    assertEquals(
        Optional.empty(),
        Comparison.difference(expected, read("[[1001.0, 2], [f64.nan, f64.inf]]".getBytes(UTF_8))));
    assertEquals(
        Optional.of("result 0 at [0, 1]: expected 1.0f64, got 4.0f64"),
        Comparison.difference(expected, read("[[1000.0, 4], [f64.nan, f64.inf]]".getBytes(UTF_8))));
  }
}
