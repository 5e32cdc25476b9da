import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.Map;
import maestro.Driver;
import maestro.Maestro;
import maestro.orchestra.Orchestra;
import maestro.orchestra.yaml.YamlCommandReader;

/**
 * Answers {class, field} with a constant in the bytecode, {field} with a default of Orchestra's
 * constructor, and {command, field} with what the parser gives a command that leaves the field out.
 */
final class Constants implements Main.Oracle {
  @Override
  public Object answer(JsonNode question) throws Exception {
    String field = question.path("field").asText();
    if (question.has("class")) {
      return Kotlin.field(Class.forName(question.get("class").asText()), null, field);
    }
    Object owner;
    if (question.has("command")) {
      owner = YamlCommandReader.INSTANCE.readSingleCommand(Path.of("flow.yaml"), "app", question.get("command").asText()).get(0).asCommand();
    } else {
      Driver unused = Kotlin.implement(Driver.class, (name, method, arguments) -> null);
      owner = Kotlin.construct(Orchestra.class, Map.of("maestro", new Maestro(unused)));
    }
    return Kotlin.field(owner.getClass(), owner, field);
  }
}
