package dev.jera.gpu.device;

import dev.jera.core.Target;
import dev.jera.gpu.kernel.DeviceKernel;
import dev.jera.gpu.kernel.Template;
import dev.jera.imp.Code;
import dev.jera.imp.CodeWalker;
import dev.jera.imp.ImperativeProgram;
import dev.jera.imp.Term;
import dev.jera.imp.Usage;
import dev.jera.jit.host.HostProgram;
import dev.jera.runtime.Executable;
import dev.jera.runtime.Failure;
import dev.jera.runtime.Provider;
import dev.jera.runtime.Settings;
import dev.jera.scalar.Primitive;
import dev.jera.util.Lists;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SequencedMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** A back end that runs kernels on a grid: finds its devices, and starts each at most once. */
public abstract class GridProvider implements Provider {
  private static final Map<String, Gpu> STARTED = new ConcurrentHashMap<>();

  private static final int USUAL_THREADS = 256;

  protected GridProvider() {}

  /** The devices that can run programs, in the driver's order. There is at least one. */
  protected abstract List<Candidate> candidates();

  /** The name of the stage that shows kernels' source. */
  protected abstract String language();

  protected abstract String print(DeviceKernel kernel, Target target);

  @Override
  public final List<String> devices() {
    return Lists.map(candidates(), Candidate::name);
  }

  @Override
  public final Machine open(Settings settings) {
    List<Candidate> candidates = candidates();
    int number = choose(candidates, settings.device());
    Candidate candidate = candidates.get(number);
    Gpu gpu = STARTED.computeIfAbsent(name() + " " + number, _ -> new Gpu(candidate));
    return new Machine() {
      @Override
      public Target target() {
        return candidate.target();
      }

      @Override
      public Executable compile(ImperativeProgram program) {
        if (!candidate.doubles() && usesDoubles(program)) {
          throw new Failure.Unavailable(
              "the program uses f64 in a kernel, and %s has no double precision: use f32, another device or the multicore back end"
                  .formatted(candidate.name()));
        }
        var resident = new Resident(gpu, settings);
        return new HostProgram(program, resident, resident);
      }

      @Override
      public SequencedMap<String, Supplier<String>> stages(ImperativeProgram program) {
        var stages = new LinkedHashMap<String, Supplier<String>>();
        stages.put("kernels", () -> Placements.report(program));
        stages.put(language(), () -> String.join("\n", sources(program, target())));
        stages.put(
            "bytecode",
            () -> {
              var resident = new Resident(gpu, settings);
              try {
                return HostProgram.disassemble(program, resident, resident);
              } finally {
                resident.close();
              }
            });
        return stages;
      }
    };
  }

  /** The source of each kernel, in its general version for the commonest kind of launch. */
  public final List<String> sources(ImperativeProgram program, Target target) {
    return Lists.map(
        launches(program),
        (Code.GridLaunch launch) -> {
          var template = new Template(launch, Usage.of(launch.body()).free());
          int threads = template.threadsOr(Math.min(USUAL_THREADS, target.blockThreads()));
          return "// "
              + launch.kernel().name()
              + "\n"
              + print(
                  template.compile(template.anything(new Template.Shape(threads, true, -1))),
                  target);
        });
  }

  /** The number of the device that a user's words pick. With none, it is the first GPU, if any. */
  static int choose(List<Candidate> candidates, String wanted) {
    List<Integer> numbers = Lists.tabulate(candidates.size(), i -> i);
    String part = wanted.strip().toLowerCase(Locale.ROOT);
    boolean isNumber = part.matches("\\d{1,2}");
    return numbers.stream()
        .filter(
            i ->
                isNumber
                    ? i.toString().equals(part)
                    : candidates.get(i).name().toLowerCase(Locale.ROOT).contains(part))
        .min(Comparator.comparing(i -> !candidates.get(i).isGpu()))
        .orElseThrow(
            () ->
                new Failure.Unavailable(
                    "no device matches \"%s\"; give the number or part of the name of one of these: %s"
                        .formatted(
                            wanted,
                            String.join(
                                ", ",
                                Lists.map(
                                    numbers, (Integer i) -> i + " " + candidates.get(i).name())))));
  }

  private static boolean usesDoubles(ImperativeProgram program) {
    var search =
        new CodeWalker() {
          boolean found;

          @Override
          public void term(Term term) {
            found |= term.type() == Primitive.F64;
            super.term(term);
          }
        };
    launches(program).forEach(launch -> search.block(launch.body()));
    return search.found;
  }

  private static List<Code.GridLaunch> launches(ImperativeProgram program) {
    var launches = new ArrayList<Code.GridLaunch>();
    var search =
        new CodeWalker() {
          @Override
          public void code(Code code) {
            if (code instanceof Code.GridLaunch launch) {
              launches.add(launch);
            } else {
              super.code(code);
            }
          }
        };
    program.procedures().forEach(procedure -> search.block(procedure.body()));
    return launches;
  }
}
