package dev.jera;

import dev.jera.core.EntryPoint;
import dev.jera.core.ValueType;
import dev.jera.diagnostic.Fault;
import dev.jera.runtime.Alarm;
import dev.jera.runtime.Elements;
import dev.jera.runtime.Executable;
import dev.jera.runtime.Failure;
import dev.jera.runtime.Frame;
import dev.jera.runtime.Types;
import dev.jera.runtime.Value;
import dev.jera.util.Lists;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An entry point of one version, linked to Java types. Arguments arrive in two arrays, each in
 * order: the bits of those that are primitive, and the others.
 */
final class Site {
  static final long[] NO_WORDS = {};

  /** What a site is linked from. {@code Object} stands for a type that is not known. */
  record Key(String entry, List<Type> parameters, Type result) {}

  private record Argument(EntryPoint.Parameter parameter, int at, Codec codec, boolean isWord) {}

  private final Version version;
  private final EntryPoint entry;
  private final Executable.Entry code;
  private final Layout layout;
  private final Argument[] arguments;
  private final @Nullable Codec result;

  Site(Version version, Key key) {
    this.version = version;
    List<EntryPoint> entries = version.compiled().entryPoints();
    int found = JavaTypes.find(Lists.map(entries, EntryPoint::name), key.entry);
    if (found < 0) {
      throw new ArgumentException(version.compiled().missing(key.entry));
    }
    entry = entries.get(found);
    List<EntryPoint.Parameter> parameters = parameters(key.parameters.size());
    layout = new Layout(parameters, entry.result());
    arguments = new Argument[parameters.size()];
    for (int i = 0, at = 0; i < arguments.length; i++) {
      EntryPoint.Parameter parameter = parameters.get(i);
      Type java = key.parameters.get(i);
      Codec codec = link(describe(parameter), parameter.type(), java, Codec.Direction.ARGUMENT);
      arguments[i] = new Argument(parameter, at, codec, JavaTypes.raw(java).isPrimitive());
      at += Frame.width(parameter.type().leaves());
    }
    String what = "the result of " + entry.name() + " has type " + Types.declared(entry.result());
    result =
        key.result.equals(void.class)
            ? null
            : link(what, entry.result(), key.result, Codec.Direction.RESULT);
    code = version.executable().entry(entry);
  }

  /** Java passes a lone {@code float[][]} as the whole array of variable arguments. Undoes that. */
  static Object[] spread(Object[] arguments) {
    return arguments.getClass() == Object[].class ? arguments : new Object[] {arguments};
  }

  Version version() {
    return version;
  }

  /** The parameters, with each tuple as its components if that is how many arguments there are. */
  private List<EntryPoint.Parameter> parameters(int count) {
    List<EntryPoint.Parameter> flat = Lists.flatMap(entry.parameters(), Site::components);
    if (count != entry.parameters().size() && count != flat.size()) {
      throw new ArgumentException(
          "%s argument%s cannot be passed to %s"
              .formatted(count, count == 1 ? "" : "s", Signature.of(entry)));
    }
    return count == entry.parameters().size() ? entry.parameters() : flat;
  }

  private static List<EntryPoint.Parameter> components(EntryPoint.Parameter whole) {
    return Types.visible(whole.type()) instanceof ValueType.Product tuple && tuple.isTuple()
        ? Lists.map(
            tuple.fields(),
            field ->
                new EntryPoint.Parameter(
                    whole.name() + "." + field.name(), field.type(), whole.consumed()))
        : List.of(whole);
  }

  private static Codec link(String what, ValueType type, Type java, Codec.Direction direction) {
    try {
      return Codec.of(type, java, direction);
    } catch (Mismatch mismatch) {
      throw new ArgumentException(what + ", but " + mismatch.getMessage());
    }
  }

  private String describe(EntryPoint.Parameter parameter) {
    return "parameter %s of %s has type %s"
        .formatted(parameter.name(), entry.name(), Types.declared(parameter.type()));
  }

  Object call(long[] words, Object[] objects) {
    try (var call = new Call(version, layout.width())) {
      run(call, words, objects);
      return result == null ? List.of() : result.get(call, layout.firstResult, call);
    } catch (Failure failure) {
      throw JeraException.translate(failure);
    }
  }

  /** Calls a site whose result is primitive, and gives its bits. */
  long callForWord(long[] words, Object[] objects) {
    try (var call = new Call(version, layout.width())) {
      run(call, words, objects);
      return ((ScalarCodec) Objects.requireNonNull(result)).decode(call.word(layout.firstResult));
    } catch (Failure failure) {
      throw JeraException.translate(failure);
    }
  }

  private void run(Call call, long[] words, Object[] objects) {
    store(call, words, objects);
    call.place(layout);
    try {
      Duration timeout = version.timeout();
      if (timeout == null) {
        call.run(code, layout);
      } else {
        runWithin(timeout, call);
      }
    } catch (Failure.Check check) {
      if (check.fault().kind() == Fault.Kind.ARGUMENT) {
        throw wrongSizes(call, check);
      }
      call.consumeArguments();
      throw check;
    } catch (Failure | CancelledException failure) {
      call.consumeArguments();
      throw failure;
    }
  }

  private void store(Call call, long[] words, Object[] objects) {
    int nextWord = 0;
    int nextObject = 0;
    for (Argument argument : arguments) {
      try {
        if (argument.isWord) {
          call.word(argument.at, ((ScalarCodec) argument.codec).encode(words[nextWord++]));
        } else {
          call.consuming(argument.parameter.consumed());
          argument.codec.putChecked(objects[nextObject++], call, argument.at, call);
        }
      } catch (Mismatch mismatch) {
        String given =
            argument.isWord
                ? ""
                : " was given " + JavaTypes.describe(objects[nextObject - 1]) + ":";
        throw new ArgumentException(
            describe(argument.parameter) + ", but" + given + " " + mismatch.getMessage());
      }
    }
  }

  private void runWithin(Duration timeout, Call call) {
    var alarm = new Alarm(timeout);
    try (alarm) {
      call.run(code, layout);
    } catch (Failure.Interrupted interrupted) {
      throw alarm.rang()
          ? new CancelledException(
              entry.name() + " ran for more than " + timeout.toMillis() + " ms", true)
          : interrupted;
    }
  }

  private ArgumentException wrongSizes(Call call, Failure.Check check) {
    var message = new StringBuilder(String.valueOf(check.getMessage()));
    for (Argument argument : arguments) {
      for (Value leaf : call.get(argument.at, argument.parameter.type().leaves())) {
        if (leaf instanceof Value.Array array) {
          message.append("\n  ").append(describe(argument.parameter)).append(", and was given ");
          message.append(Elements.describe(array.element(), array.shape()));
        }
      }
    }
    return new ArgumentException(message.toString());
  }
}
