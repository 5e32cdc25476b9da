import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;

/** Puts questions to Maestro's jars: one JSON value a line in, one answer a line out. */
public final class Main {
  static final ObjectMapper JSON = new ObjectMapper();

  /** One kind of question. */
  interface Oracle extends AutoCloseable {
    Object answer(JsonNode question) throws Exception;

    @Override
    default void close() {}
  }

  public static void main(String[] args) throws Exception {
    PrintStream out = System.out;
    System.setOut(System.err);
    try (Oracle oracle = oracle(args[0]);
        var in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8))) {
      for (String line; (line = in.readLine()) != null; ) {
        out.write(JSON.writeValueAsBytes(oracle.answer(JSON.readTree(line))));
        out.println();
      }
    } catch (Exception e) {
      e.printStackTrace();
      System.exit(1);
    }
    System.exit(0); // Maestro leaves threads behind
  }

  private static Oracle oracle(String name) {
    return switch (name) {
      case "parse" -> new Parse();
      case "constants" -> new Constants();
      case "patterns" -> new Patterns();
      case "selectors" -> new Selectors();
      case "scripts" -> new Scripts();
      case "locales" -> new Locales();
      case "run" -> new Run();
      case "phone" -> new Phone();
      default -> throw new IllegalArgumentException("no such question: " + name);
    };
  }
}
