package dev.jera.examples;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jera.Backend;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Function;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class ExamplesTest {
  @TempDir Path directory;

  @Test
  void theServiceScoresManyRequestsAtOnce() throws Exception {
    float[][] first = {{1, 0}, {0, 1}};
    try (var service = new ScoringService(first, new float[] {1, -1}, 0);
        HttpClient client = HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build()) {
      Function<String, CompletableFuture<HttpResponse<String>>> ask =
          query ->
              client.sendAsync(
                  HttpRequest.newBuilder(
                          URI.create("http://localhost:" + service.port() + "/score?" + query))
                      .build(),
                  HttpResponse.BodyHandlers.ofString());
      var answers = IntStream.range(0, 32).mapToObj(i -> ask.apply(i / 8.0 + ",1")).toList();
      for (int i = 0; i < answers.size(); i++) {
        double score = Double.parseDouble(answers.get(i).get().body());
        assertEquals(1 / (1 + Math.exp(1 - i / 8.0)), score, 1e-5);
      }
      assertEquals(400, ask.apply("1,2,3").get().statusCode());
    }
  }

  @Test
  void theSimulationAgreesWithTheInterpreter() throws IOException {
    Ripples.simulate(Backend.MULTICORE, 48, directory.resolve("compiled.png"));
    Ripples.simulate(Backend.INTERPRETER, 48, directory.resolve("interpreted.png"));
    BufferedImage compiled = read("compiled.png");
    BufferedImage interpreted = read("interpreted.png");
    for (int x = 0; x < 48; x++) {
      assertEquals(interpreted.getRGB(x, 20) & 0xFF, compiled.getRGB(x, 20) & 0xFF, 1.0);
    }
    assertNotEquals(compiled.getRGB(0, 47), compiled.getRGB(17, 19));
  }

  @Test
  void thePictureFollowsItsProgram() throws Exception {
    Path source = directory.resolve("picture.fut");
    Files.copy(Path.of(System.getProperty("jera.root"), "examples/picture.fut"), source);
    var reports = new LinkedBlockingQueue<String>();
    try (ExecutorService background = Executors.newSingleThreadExecutor()) {
      Future<?> drawing =
          background.submit(
              () -> {
                LivePicture.follow(source, directory.resolve("picture.png"), reports::add);
                return null;
              });
      try {
        assertTrue(reports.take().startsWith("Drew"));
        assertNotEquals(read("picture.png").getRGB(0, 0), read("picture.png").getRGB(450, 300));
        Files.writeString(
            source, "entry draw (h: i64) (w: i64) = replicate h (replicate w 255u32)\n");
        assertTrue(reports.take().startsWith("Drew"));
        assertEquals(0xFF0000FF, read("picture.png").getRGB(450, 300));
      } finally {
        drawing.cancel(true);
      }
    }
  }

  private BufferedImage read(String name) throws IOException {
    return ImageIO.read(directory.resolve(name).toFile());
  }
}
