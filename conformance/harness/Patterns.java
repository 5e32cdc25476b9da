import com.fasterxml.jackson.databind.JsonNode;
import kotlin.text.Regex;
import java.util.regex.PatternSyntaxException;
import maestro.orchestra.Orchestra;
import maestro.utils.StringUtils;

/** Answers {pattern, values} with "+" if Java takes the pattern or else "-", then the indexes of the values that match. */
final class Patterns implements Main.Oracle {
  @Override
  public Object answer(JsonNode question) {
    String source = question.get("pattern").asText();
    var regex = StringUtils.INSTANCE.toRegexSafe(source, Orchestra.Companion.getREGEX_OPTIONS());
    var answer = new StringBuilder("+");
    try {
      new Regex(source, Orchestra.Companion.getREGEX_OPTIONS());
    } catch (PatternSyntaxException e) {
      answer = new StringBuilder("-");
    }
    JsonNode values = question.get("values");
    for (int i = 0; i < values.size(); i++) {
      String value = values.get(i).asText();
      if (regex.matches(value) || regex.getPattern().equals(value)) {
        answer.append(' ').append(i);
      }
    }
    return answer.toString();
  }
}
