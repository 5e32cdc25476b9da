import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import maestro.*;
import maestro.device.Platform;
import maestro.orchestra.Orchestra;
import maestro.orchestra.yaml.YamlCommandReader;

/** Answers {width, height, root, selectors} with the pre-order number of the node that Maestro picks for each, or -1. */
final class Selectors implements Main.Oracle {
  @Override
  public Object answer(JsonNode question) throws Exception {
    // Maestro copies nodes but not their attributes, so those tell which node was picked.
    Map<Object, Integer> numbers = new IdentityHashMap<>();
    TreeNode root = node(question.get("root"), numbers);
    int width = question.get("width").asInt(), height = question.get("height").asInt();
    Driver driver = Kotlin.implement(Driver.class, (name, method, arguments) ->
        name.equals("deviceInfo") ? new DeviceInfo(Platform.ANDROID, width, height, width, height) : root);
    Orchestra orchestra = Kotlin.construct(Orchestra.class, Map.of("maestro", new Maestro(driver)));

    List<Integer> picked = new ArrayList<>();
    for (JsonNode written : question.get("selectors")) {
      var selector = YamlCommandReader.INSTANCE.readSingleCommand(Path.of("flow.yaml"), "app", "tapOn: " + written).get(0).elementSelector();
      try {
        var found = (FindElementResult) Kotlin.await(next -> Kotlin.call(orchestra, "findElement", selector, false, 0L, next));
        picked.add(numbers.get(found.getElement().getTreeNode().getAttributes()));
      } catch (Exception e) {
        if (!(e instanceof MaestroException.ElementNotFound)) {
          throw e;
        }
        picked.add(-1);
      }
    }
    return picked;
  }

  static TreeNode node(JsonNode json, Map<Object, Integer> numbers) {
    Map<String, String> attributes = new LinkedHashMap<>();
    json.get("attributes").fields().forEachRemaining(entry -> attributes.put(entry.getKey(), entry.getValue().asText()));
    numbers.put(attributes, numbers.size());
    List<TreeNode> children = new ArrayList<>();
    json.path("children").forEach(child -> children.add(node(child, numbers)));
    return new TreeNode(attributes, children, json.get("clickable").asBoolean(), json.get("enabled").asBoolean(),
        json.get("focused").asBoolean(), json.get("checked").asBoolean(), json.get("selected").asBoolean());
  }
}
