package dev.jera.cli.data;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Writes JSON from maps, lists, numbers and strings. */
public final class Json {
  private Json() {}

  public static String write(Object value) {
    return switch (value) {
      case Map<?, ?> map ->
          map.entrySet().stream()
              .map(entry -> write(entry.getKey()) + ":" + write(entry.getValue()))
              .collect(Collectors.joining(",", "{", "}"));
      case List<?> list ->
          list.stream().map(Json::write).collect(Collectors.joining(",", "[", "]"));
      case Number number -> number.toString();
      default ->
          value
              .toString()
              .chars()
              .mapToObj(Json::escape)
              .collect(Collectors.joining("", "\"", "\""));
    };
  }

  /** An object of two members, in this order. */
  public static Map<String, Object> object(String first, Object one, String second, Object other) {
    var object = new LinkedHashMap<String, Object>();
    object.put(first, one);
    object.put(second, other);
    return object;
  }

  private static String escape(int character) {
    if (character < ' ' || character > '~') {
      return "\\u%04x".formatted(character);
    }
    return (character == '"' || character == '\\' ? "\\" : "") + (char) character;
  }
}
