package dev.jera.conformance.packaging;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Each Java snippet in the documents is a whole program, and prints the block that follows it. */
class SnippetsTest {
  private static final Pattern SNIPPET =
      Pattern.compile("(?s)```java\n(.*?)```\\s*(?:```text\n(.*?)```)?");

  @TempDir Path directory;

  @TestFactory
  List<DynamicTest> snippets() throws IOException {
    var tests = new ArrayList<DynamicTest>();
    for (String page : List.of("README.md", "docs/api.md")) {
      Matcher snippet = SNIPPET.matcher(Files.readString(Processes.ROOT.resolve(page)));
      while (snippet.find()) {
        String name = "Snippet" + tests.size();
        String source = snippet.group(1);
        String expected = snippet.group(2);
        tests.add(
            DynamicTest.dynamicTest(
                page + " " + name, () -> assertEquals(expected, output(name, source))));
      }
    }
    assertFalse(tests.isEmpty());
    return tests;
  }

  private String output(String name, String source) throws Exception {
    Path file = Files.writeString(directory.resolve(name + ".java"), source);
    assertEquals(
        0,
        ToolProvider.getSystemJavaCompiler()
            .run(null, null, null, "-cp", Processes.CLASS_PATH, file.toString()));
    PrintStream original = System.out;
    var printed = new ByteArrayOutputStream();
    try (var loader = new URLClassLoader(new URL[] {directory.toUri().toURL()})) {
      var constructor = loader.loadClass(name).getDeclaredConstructor();
      Method main = constructor.getDeclaringClass().getDeclaredMethod("main");
      constructor.setAccessible(true);
      main.setAccessible(true);
      System.setOut(new PrintStream(printed, true, UTF_8));
      main.invoke(constructor.newInstance());
    } finally {
      System.setOut(original);
    }
    return printed.toString(UTF_8);
  }
}
