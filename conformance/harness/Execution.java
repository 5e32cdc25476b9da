import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import kotlin.Unit;
import kotlin.jvm.functions.Function2;
import kotlin.jvm.functions.Function3;
import maestro.Driver;
import maestro.Maestro;
import maestro.orchestra.*;
import maestro.orchestra.util.Env;
import maestro.orchestra.yaml.YamlCommandReader;

/** One flow run through Orchestra, wired as `maestro test` wires it, less the console and the debug files. */
final class Execution {
  record Step(String command, String status, double durationMs) {}

  record Result(String status, String message, List<Step> steps, Map<String, Integer> calls) {}

  private final List<Step> steps = new ArrayList<>();
  private final Deque<Long> starts = new ArrayDeque<>();
  private String message = "";

  /** Takes {flow, env, output, timeoutMs, optionalTimeoutMs}. */
  static Result run(Driver driver, Map<String, Integer> calls, JsonNode question) {
    var execution = new Execution();
    boolean passed = false;
    try {
      passed = execution.runFlow(driver, question);
    } catch (Exception | StackOverflowError e) {
      execution.message = String.valueOf(e);
    }
    return new Result(passed ? "passed" : "failed", execution.message, execution.steps, calls);
  }

  private boolean runFlow(Driver driver, JsonNode question) throws InterruptedException {
    Path flow = Path.of(question.get("flow").asText());
    Map<String, String> env = new LinkedHashMap<>();
    question.path("env").fields().forEachRemaining(entry -> env.put(entry.getKey(), entry.getValue().asText()));
    var commands = Env.INSTANCE.withEnv(YamlCommandReader.INSTANCE.readCommands(flow), Env.INSTANCE.withDefaultEnvVars(env, flow.toFile(), null, null));

    Map<String, Object> arguments = new HashMap<>();
    arguments.put("maestro", new Maestro(driver));
    arguments.put("screenshotsDir", Path.of(question.get("output").asText()));
    if (question.has("timeoutMs")) {
      arguments.put("lookupTimeoutMs", question.get("timeoutMs").asLong());
      arguments.put("optionalLookupTimeoutMs", question.get("optionalTimeoutMs").asLong());
    }
    arguments.put("onCommandStart", (Function2<Integer, MaestroCommand, Unit>) (index, command) -> {
      starts.push(System.nanoTime());
      return Unit.INSTANCE;
    });
    arguments.put("onCommandComplete", ending("passed"));
    arguments.put("onCommandWarned", ending("warned"));
    arguments.put("onCommandSkipped", ending("skipped"));
    arguments.put("onCommandFailed", (Function3<Integer, MaestroCommand, Throwable, Orchestra.ErrorResolution>) (index, command, e) -> {
      ending("failed").invoke(index, command);
      message = String.valueOf(e.getMessage());
      if (!(e instanceof maestro.MaestroException)) {
        throw Kotlin.<RuntimeException>unchecked(e);
      }
      return Orchestra.ErrorResolution.FAIL;
    });
    Orchestra orchestra = Kotlin.construct(Orchestra.class, arguments);
    return (Boolean) Kotlin.await(next -> orchestra.runFlow(commands, next));
  }

  private Function2<Integer, MaestroCommand, Unit> ending(String status) {
    return (index, wrapper) -> {
      double durationMs = (System.nanoTime() - starts.pop()) / 1e6;
      Command command = wrapper.asCommand();
      if (!(command instanceof DefineVariablesCommand || command instanceof ApplyConfigurationCommand)) { // nobody writes these
        steps.add(new Step(command.getClass().getSimpleName().replaceFirst("Command$", ""), status, durationMs));
      }
      return Unit.INSTANCE;
    };
  }
}
