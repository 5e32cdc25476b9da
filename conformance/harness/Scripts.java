import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;
import java.util.TimeZone;
import maestro.js.GraalJsEngine;

/** Answers {code, server} with the value of the code as text, or "!" if it throws. */
final class Scripts implements Main.Oracle {
  private final GraalJsEngine engine;

  Scripts() {
    TimeZone.setDefault(TimeZone.getTimeZone("UTC"));
    engine = Kotlin.construct(GraalJsEngine.class, Map.of("platform", "web"));
  }

  @Override
  public Object answer(JsonNode question) {
    engine.putEnv("SERVER", question.path("server").asText());
    try {
      return engine.evaluateScript(question.get("code").asText(), Map.of(), "question", false).toString();
    } catch (RuntimeException e) {
      return "!";
    }
  }
}
