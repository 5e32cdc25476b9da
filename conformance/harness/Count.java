import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import maestro.Capability;
import maestro.DeviceInfo;
import maestro.Driver;
import maestro.device.Platform;
import maestro.utils.ScreenshotUtils;

/** Answers a list of flows, each with its screens, with the calls that Maestro's engine makes on an Android device that shows them. */
final class Count implements Main.Oracle {
  /** Each of these brings up the next screen. */
  private static final Set<String> ADVANCES =
      Set.of("launchApp", "openLink", "tap", "longPress", "swipe", "scrollVertical", "backPress", "inputText", "eraseText", "pressKey");

  @Override
  public Object answer(JsonNode flows) throws Exception {
    List<Callable<Object>> runs = new ArrayList<>();
    flows.forEach(flow -> runs.add(() -> run(flow)));
    List<Object> results = new ArrayList<>();
    for (var result : Executors.newFixedThreadPool(8).invokeAll(runs)) { // they mostly sleep
      results.add(result.get());
    }
    return results;
  }

  private static Object run(JsonNode flow) {
    Map<String, Integer> calls = new TreeMap<>();
    JsonNode screens = flow.get("screens");
    int width = flow.get("width").asInt(), height = flow.get("height").asInt();
    int[] shown = {0};
    Driver[] driver = {null};
    driver[0] = Kotlin.implement(Driver.class, (name, method, arguments) -> {
      switch (name) { // these never leave the computer
        case "capabilities": return List.of(Capability.FAST_HIERARCHY);
        case "isUnicodeInputSupported": return true;
        case "setAndroidChromeDevToolsEnabled": return null;
        case "waitForAppToSettle": return Kotlin.call(ScreenshotUtils.Companion, name, arguments[0], driver[0], arguments[2]);
        default: calls.merge(name, 1, Integer::sum);
      }
      switch (name) {
        case "deviceInfo": return new DeviceInfo(Platform.ANDROID, width, height, width, height);
        case "contentDescriptor":
          Thread.sleep(flow.get("captureMs").asLong());
          return Selectors.node(screens.get(Math.min(shown[0], screens.size() - 1)), new IdentityHashMap<>());
        case "takeScreenshot":
          try (var out = okio.Okio.buffer((okio.Sink) arguments[0])) {
            out.write(flow.get("screenshot").binaryValue());
          }
          return null;
        default:
          shown[0] += ADVANCES.contains(name) ? 1 : 0;
          return method.getReturnType() == boolean.class ? false : null;
      }
    });
    return Execution.run(driver[0], calls, flow);
  }
}
