import java.io.*;
import java.nio.charset.StandardCharsets;
import java.util.*;
import java.util.regex.*;

/**
 * Reads lines of comma-separated Base64: a pattern, then values. For each it prints "invalid",
 * or one character a value: 1 if the pattern covers it, 0 if not, ? if Java itself fails.
 */
public class Verdicts {
    public static void main(String[] arguments) throws IOException {
        var lines = new BufferedReader(new InputStreamReader(System.in));
        var out = new StringBuilder();
        for (String line; (line = lines.readLine()) != null; out.append('\n')) {
            var texts = Arrays.stream(line.split(",", -1))
                .map(field -> new String(Base64.getDecoder().decode(field), StandardCharsets.UTF_8)).toList();
            Pattern pattern;
            try {
                pattern = Pattern.compile(texts.get(0), Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE | Pattern.DOTALL | Pattern.MULTILINE);
            } catch (RuntimeException rejected) {
                out.append("invalid");
                continue;
            }
            for (String value : texts.subList(1, texts.size())) {
                try {
                    out.append(pattern.matcher(value).matches() ? '1' : '0');
                } catch (RuntimeException | StackOverflowError failed) {
                    out.append('?');
                }
            }
        }
        System.out.print(out);
    }
}
