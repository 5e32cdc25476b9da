import com.fasterxml.jackson.databind.JsonNode;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import maestro.js.JsEngine;
import maestro.orchestra.*;
import maestro.orchestra.yaml.YamlCommandReader;

/** Answers {path, config} with what Maestro's parser makes of the file, field by field. */
final class Parse implements Main.Oracle {
  @Override
  public Object answer(JsonNode question) throws Exception {
    Path path = Path.of(question.get("path").asText());
    Object parsed;
    try {
      parsed = question.path("config").asBoolean()
          ? YamlCommandReader.INSTANCE.readWorkspaceConfig(path)
          : YamlCommandReader.INSTANCE.readCommands(path);
    } catch (Exception | StackOverflowError e) {
      return Map.of("rejected", title(e));
    }
    return Map.of("program", dump(parsed));
  }

  private static String title(Throwable e) {
    String message = String.valueOf(e.getMessage());
    if (message.startsWith("> ")) {
      return message.substring(2).lines().findFirst().orElseThrow();
    }
    return e instanceof StackOverflowError ? "Stack overflow" : "Failed to parse file";
  }

  private static Object dump(Object value) throws ReflectiveOperationException {
    if (value instanceof MaestroCommand command) {
      return dumpCommand(command);
    } else if (value instanceof List<?> list) {
      List<Object> items = new ArrayList<>();
      for (Object item : list) {
        items.add(dump(item));
      }
      return items;
    } else if (value instanceof Map<?, ?> map) {
      List<Object> entries = new ArrayList<>(); // a list, because the order matters
      for (var entry : map.entrySet()) {
        entries.add(java.util.Arrays.asList(entry.getKey(), dump(entry.getValue())));
      }
      return entries;
    } else if (value instanceof Enum<?> constant) {
      return constant instanceof maestro.KeyCode key ? key.getDescription() : constant.name();
    } else if (value instanceof Path) {
      return value.toString();
    }
    return value != null && value.getClass().getName().startsWith("maestro.") ? fields(value) : value;
  }

  private static Map<String, Object> fields(Object value) throws ReflectiveOperationException {
    Map<String, Object> fields = new TreeMap<>();
    for (Field field : value.getClass().getDeclaredFields()) {
      Object held = Modifier.isStatic(field.getModifiers()) ? null : Kotlin.field(value.getClass(), value, field.getName());
      if (held != null && !Boolean.FALSE.equals(held) || held != null && field.getType() == Boolean.class) {
        fields.put(field.getName(), dump(held));
      }
    }
    return fields;
  }

  private static Map<String, Object> dumpCommand(MaestroCommand wrapper) throws ReflectiveOperationException {
    Command command = wrapper.asCommand();
    Map<String, Object> fields = fields(command);
    // The test that Orchestra makes when a command fails.
    if (command.getOptional() || wrapper.elementSelector() != null && wrapper.elementSelector().getOptional()) {
      fields.put("optional", true);
    }
    var expressions = evaluated(command);
    if (!expressions.isEmpty()) {
      fields.put("evaluates", expressions);
    }
    return Map.of(command.getClass().getSimpleName().replaceFirst("Command$", ""), fields);
  }

  /** The expressions that Maestro hands to its JavaScript engine just before it runs the command. */
  private static TreeSet<String> evaluated(Command command) {
    var expressions = new TreeSet<String>();
    JsEngine recorder = Kotlin.implement(JsEngine.class, (name, method, arguments) -> {
      expressions.add((String) arguments[0]);
      return command instanceof SetOrientationCommand ? "PORTRAIT" : "1";
    });
    try {
      alone(command).evaluateScripts(recorder);
    } catch (RuntimeException e) {
      // A value that parses and cannot be converted: the run would fail here.
    }
    return expressions;
  }

  /** Leaves out the headers and hooks inside a command, which report their own expressions. */
  private static Command alone(Command command) {
    if (command instanceof RunFlowCommand c) {
      return new RunFlowCommand(List.of(), c.getCondition(), null, null, c.getLabel(), false);
    } else if (command instanceof RetryCommand c) {
      return new RetryCommand(c.getMaxRetries(), List.of(), null, null, c.getLabel(), false);
    } else if (command instanceof ApplyConfigurationCommand apply) {
      MaestroConfig c = apply.getConfig();
      return new ApplyConfigurationCommand(
          new MaestroConfig(c.getAppId(), c.getName(), c.getTags(), c.getExt(), null, null, c.getProperties()), null, false);
    }
    return command;
  }
}
