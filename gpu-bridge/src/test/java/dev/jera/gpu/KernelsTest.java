package dev.jera.gpu;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.jera.gpu.simulator.Assembler;
import dev.jera.pipeline.Compiled;
import dev.jera.pipeline.Loader;
import dev.jera.pipeline.Request;
import dev.jera.runtime.Buffer;
import dev.jera.runtime.Failure;
import dev.jera.runtime.Settings;
import dev.jera.runtime.Value;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs the programs under {@code src/test/futhark/grid} as an NVIDIA GPU would, in general and in
 * specialised kernels, beside the CPU. Then it assembles the PTX of every kernel that ran.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class KernelsTest {
  private static final Path PROGRAMS =
      Path.of(System.getProperty("jera.root"), "src/test/futhark/grid");

  private record Case(String file, String entries, List<List<Long>> shapes) {}

  private static final List<Case> CASES =
      List.of(
          new Case(
              "blocks",
              "normalised running binned rounds solved chosen swapped copied",
              List.of(List.of(5L, 300L))),
          new Case("blocks", "solved chosen copied", List.of(List.of(1100L, 70L))),
          new Case(
              "carries",
              "kept mixed narrow winners spans triples tallies rows centred",
              List.of(List.of(20_004L))),
          new Case("carries", "kept mixed", List.of(List.of(0L))),
          new Case(
              "products",
              "product by_rows shortest batched",
              List.of(List.of(37L, 19L), List.of(19L, 41L))),
          new Case("products", "product", List.of(List.of(200L, 19L), List.of(19L, 172L))),
          new Case("stencils", "clamped wrapped window flipped", List.of(List.of(70L, 256L))),
          new Case("operations", "main", List.of(List.of(64L), List.of(64L))));

  @TestFactory
  @Order(1)
  Stream<DynamicTest> agreeWithTheCpu() {
    return CASES.stream()
        .map(each -> DynamicTest.dynamicTest(each.file() + each.shapes(), () -> compare(each)));
  }

  private static void compare(Case each) {
    List<List<String>> expected = run(each, Request.MULTICORE, Settings.Vectors.NEVER);
    assertEquals(expected, run(each, "simulator", Settings.Vectors.NEVER));
    assertEquals(expected, run(each, "simulator", Settings.Vectors.ALWAYS));
  }

  private static List<List<String>> run(Case each, String backend, Settings.Vectors specialise) {
    try (Compiled program =
        Programs.compile(
            Loader.ofFile(PROGRAMS.resolve(each.file() + ".fut")), backend, specialise)) {
      return Lists.map(
          List.of(each.entries().split(" ", -1)),
          (String entry) -> {
            Primitive element =
                program.entryPoint(entry).orElseThrow().parameterLeaves().getFirst().primitive();
            var random = new Random(1);
            Value[] arguments =
                each.shapes().stream()
                    .map(shape -> array(program, element, shape, random))
                    .toArray(Value[]::new);
            return Programs.show(Programs.call(program, entry, arguments));
          });
    }
  }

  private static Value array(Compiled program, Primitive element, List<Long> shape, Random random) {
    var bytes =
        new byte
            [Math.toIntExact(shape.stream().reduce((long) element.bytes(), Math::multiplyExact))];
    random.nextBytes(bytes);
    Buffer buffer = program.executable().allocate(bytes.length);
    buffer.write(0, MemorySegment.ofArray(bytes));
    return new Value.Array(element, shape, buffer);
  }

  @TestFactory
  @Order(2)
  Stream<DynamicTest> failWithoutHanging() {
    return Stream.of("in_map", "in_reduction", "in_scan", "in_block", "under_lock", "before_more")
        .map(entry -> DynamicTest.dynamicTest(entry, () -> fail(entry)));
  }

  private static void fail(String entry) {
    try (Compiled program =
        Programs.compile(
            Loader.ofFile(PROGRAMS.resolve("failures.fut")),
            "simulator",
            Settings.Vectors.ALWAYS)) {
      Failure failure =
          assertThrows(
              Failure.Check.class, () -> Programs.call(program, entry, Programs.number(20_000)));
      assertTrue(failure.getMessage().startsWith("index -7 "), failure.getMessage());
      assertEquals(1, Programs.show(Programs.call(program, entry, Programs.number(400))).size());
    }
  }

  @Test
  @Order(3)
  void assemble(@TempDir Path folder) throws IOException, InterruptedException {
    Optional<Path> assembler = Assembler.find();
    assumeTrue(assembler.isPresent(), "ptxas is not installed");
    Path module = Files.writeString(folder.resolve("kernels.ptx"), Assembler.module());
    Process process =
        new ProcessBuilder(
                assembler.orElseThrow().toString(),
                "-arch=sm_90",
                "-O0",
                module.toString(),
                "-o",
                folder.resolve("kernels.cubin").toString())
            .redirectErrorStream(true)
            .start();
    String messages = process.inputReader().readAllAsString();
    assertEquals(0, process.waitFor(), messages);
  }
}
