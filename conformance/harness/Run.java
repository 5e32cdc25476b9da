import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;
import java.util.TreeMap;
import maestro.drivers.CdpWebDriver;

/** Answers with how a flow ends in Maestro's own web driver. One browser serves all the flows. */
final class Run implements Main.Oracle {
  private final Map<String, Integer> calls = new TreeMap<>();
  private CdpWebDriver browser;
  private maestro.Driver counted;

  @Override
  public Object answer(JsonNode question) {
    if (browser == null) {
      browser = new CdpWebDriver(false, true, question.get("screenSize").asText());
      browser.open();
      counted = Kotlin.implement(maestro.Driver.class, (name, method, arguments) -> {
        calls.merge(name, 1, Integer::sum);
        if (name.equals("waitForAppToSettle")) { // as the driver does it, but with its captures counted
          return Kotlin.call(maestro.utils.ScreenshotUtils.Companion, name, arguments[0], counted, null);
        }
        try {
          return method.invoke(browser, arguments);
        } catch (java.lang.reflect.InvocationTargetException e) {
          throw e.getCause();
        }
      });
    }
    calls.clear();
    return Execution.run(counted, calls, question);
  }

  @Override
  public void close() {
    if (browser != null) {
      browser.close();
    }
  }
}
