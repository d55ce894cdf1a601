package dev.jera.examples;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.jera.ArgumentException;
import dev.jera.ElementType;
import dev.jera.Engine;
import dev.jera.NdArray;
import dev.jera.Options;
import dev.jera.Program;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.Executors;

/**
 * Scores requests such as {@code /score?0.5,1,2}, each on a virtual thread of its own. All share
 * one program, and one copy of the weights.
 */
public final class ScoringService implements AutoCloseable {
  /** The entry point of {@code scoring.fut}. */
  interface Model {
    float score(NdArray first, NdArray second, float[] features);
  }

  private final Program program =
      Engine.loadResource(
          ScoringService.class, "scoring.fut", Options.defaults().timeout(Duration.ofSeconds(5)));
  private final Model model = program.bind(Model.class);
  private final NdArray first;
  private final NdArray second;
  private final HttpServer server;

  ScoringService(float[][] firstLayer, float[] secondLayer, int port) throws IOException {
    first = program.upload(firstLayer, ElementType.F32);
    second = program.upload(secondLayer, ElementType.F32);
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 256);
    server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
    server.createContext("/score", this::answer);
    server.start();
  }

  public static void main(String[] arguments) throws IOException {
    float[][] firstLayer = {{0.8f, -0.4f, 0.1f}, {-0.3f, 0.9f, 0.5f}};
    int port = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 8080;
    var service = new ScoringService(firstLayer, new float[] {1.5f, -0.7f}, port);
    System.out.println("Try http://localhost:" + service.port() + "/score?0.5,1,2");
  }

  int port() {
    return server.getAddress().getPort();
  }

  private void answer(HttpExchange exchange) throws IOException {
    int status = 200;
    String text;
    try {
      text = "" + model.score(first, second, features(exchange));
    } catch (NumberFormatException | ArgumentException wrong) {
      status = 400;
      text = String.valueOf(wrong.getMessage());
    }
    byte[] body = (text + "\n").getBytes(UTF_8);
    try (exchange) {
      exchange.getResponseHeaders().add("Content-Type", "text/plain; charset=utf-8");
      exchange.sendResponseHeaders(status, body.length);
      exchange.getResponseBody().write(body);
    }
  }

  private static float[] features(HttpExchange exchange) {
    String[] words = Objects.toString(exchange.getRequestURI().getQuery(), "").split(",", -1);
    var features = new float[words.length];
    for (int i = 0; i < words.length; i++) {
      features[i] = Float.parseFloat(words[i]);
    }
    return features;
  }

  @Override
  public void close() {
    server.stop(0);
    first.close();
    second.close();
    program.close();
  }
}
