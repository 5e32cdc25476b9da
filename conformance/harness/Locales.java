import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.graalvm.shadowed.com.ibm.icu.text.DateFormat;
import org.graalvm.shadowed.com.ibm.icu.text.DateTimePatternGenerator;
import org.graalvm.shadowed.com.ibm.icu.text.SimpleDateFormat;
import org.graalvm.shadowed.com.ibm.icu.text.TimeZoneNames;
import org.graalvm.shadowed.com.ibm.icu.text.TimeZoneNames.NameType;
import org.graalvm.shadowed.com.ibm.icu.util.Calendar;
import org.graalvm.shadowed.com.ibm.icu.util.SimpleTimeZone;
import org.graalvm.shadowed.com.ibm.icu.util.TimeZone;

/**
 * Reads the tables of engine/script/intl from the ICU inside Maestro's engine. It answers
 * {locale, skeletons} with that locale's table, and {} with the time zones.
 */
final class Locales implements Main.Oracle {
  private static final long HOUR = 3_600_000, DAY = 24 * HOUR;
  /** Sunday, 5 January 2025. */
  private static final long SUNDAY = 1_736_035_200_000L;
  private static final List<String> STYLES = List.of("full", "long", "medium", "short");
  private static final List<String> ZONES = Arrays.stream(TimeZone.getAvailableIDs()).map(TimeZone::getCanonicalID).distinct().sorted().toList();

  @Override
  public Object answer(JsonNode question) {
    if (!question.has("locale")) {
      return zones();
    }
    Locale locale = Locale.forLanguageTag(question.get("locale").asText());
    var generator = DateTimePatternGenerator.getInstance(locale);
    var patterns = new ArrayList<String>();
    question.get("skeletons").forEach(skeleton -> patterns.add(pattern(locale, generator, skeleton.asText())));
    var table = new TreeMap<String, Object>(new Numbers(locale).table());
    table.put("patterns", patterns);
    table.put("names", names(locale, patterns));
    table.put("hourCycle", "h" + generator.getDefaultHourCycle().name().substring("HOUR_CYCLE_".length()));
    table.put("calendar", Calendar.getInstance(locale).getType().replace("gregorian", "gregory"));
    table.put("yearOffset", Integer.parseInt(format(locale, "y", SUNDAY, 0)) - 2025);
    table.put("offsets", offsets(locale));
    table.put("zoneNames", zoneNames(locale));
    return table;
  }

  /** A skeleton is ICU's, or else "dateStyle/timeStyle/hour letter". */
  private static String pattern(Locale locale, DateTimePatternGenerator generator, String skeleton) {
    String[] styles = skeleton.split("/", -1);
    String hour = hourLetter(styles[styles.length - 1]);
    String pattern = styles.length == 1
        ? generator.getBestPattern(skeleton, DateTimePatternGenerator.MATCH_HOUR_FIELD_LENGTH)
        : ((SimpleDateFormat) DateFormat.getDateTimeInstance(STYLES.indexOf(styles[0]), STYLES.indexOf(styles[1]), locale)).toPattern();
    if (hour.isEmpty() || hour.equals(hourLetter(unquoted(pattern)))) {
      return pattern;
    }
    // The engine asks again when the pattern counts hours in another way. The star tells of that.
    String again = generator.getBestPattern(generator.getSkeleton(pattern).replaceAll("[hHkK]", hour), DateTimePatternGenerator.MATCH_HOUR_FIELD_LENGTH);
    return "*" + Pattern.compile("'[^']*'|[hHkK]").matcher(again).replaceAll(found -> found.group().length() == 1 ? hour : found.group());
  }

  private static String unquoted(String pattern) {
    return pattern.replaceAll("'[^']*'", " ");
  }

  private static String hourLetter(String text) {
    var found = Pattern.compile("[hHkK]").matcher(text);
    return found.find() ? found.group() : "";
  }

  private static String format(Locale locale, String pattern, long time, int offsetMinutes) {
    var format = new SimpleDateFormat(pattern, locale);
    format.setTimeZone(new SimpleTimeZone(offsetMinutes * 60_000, "offset"));
    return format.format(new Date(time));
  }

  /** The words for each field that the patterns spell out. */
  private static Map<String, List<String>> names(Locale locale, List<String> patterns) {
    var names = new TreeMap<String, List<String>>();
    var fields = Pattern.compile("G+|M{3,}|L{3,}|E+|e{3,}|c{3,}|a+|B+").matcher(unquoted(String.join(" ", patterns)));
    while (fields.find()) {
      names.computeIfAbsent(fields.group(), field -> switch (field.charAt(0)) {
        case 'G' -> series(locale, field, SUNDAY, 0, 1);
        case 'M', 'L' -> series(locale, field, SUNDAY, 31 * DAY, 12);
        case 'a', 'B' -> {
          var periods = series(locale, field, SUNDAY + HOUR / 2, HOUR, 24);
          periods.addAll(series(locale, field, SUNDAY + 12 * HOUR, 0, 1));
          yield periods;
        }
        default -> series(locale, field, SUNDAY, DAY, 7);
      });
    }
    return names;
  }

  private static List<String> series(Locale locale, String field, long start, long step, int count) {
    var words = new ArrayList<String>();
    for (int i = 0; i < count; i++) {
      // Without a minute in the pattern, all of the twelfth hour would be noon.
      words.add(format(locale, field + "|m", start + i * step, 0).split("\\|")[0]);
    }
    return words;
  }

  private static Map<Integer, List<String>> offsets(Locale locale) {
    var offsets = new TreeMap<Integer, List<String>>();
    for (int minutes = -12 * 60; minutes <= 14 * 60; minutes += minutes < 0 ? 30 : 15) {
      offsets.put(minutes, List.of(format(locale, "O", SUNDAY, minutes), format(locale, "OOOO", SUNDAY, minutes)));
    }
    return offsets;
  }

  private static List<List<String>> zoneNames(Locale locale) {
    var names = TimeZoneNames.getInstance(locale);
    var types = List.of(NameType.SHORT_STANDARD, NameType.LONG_STANDARD, NameType.SHORT_DAYLIGHT, NameType.LONG_DAYLIGHT);
    return ZONES.stream().map(zone -> types.stream().map(type -> names.getDisplayName(zone, type, SUNDAY)).toList()).toList();
  }

  private static List<Map<String, Object>> zones() {
    var names = TimeZoneNames.getInstance(Locale.US);
    var zones = new ArrayList<Map<String, Object>>();
    for (String id : TimeZone.getAvailableIDs()) {
      String canonical = TimeZone.getCanonicalID(id);
      long since = SUNDAY;
      while (since > 0 && era(names, canonical, since - 7 * DAY).equals(era(names, canonical, SUNDAY))) {
        since -= 7 * DAY;
      }
      zones.add(new TreeMap<>(Map.of("id", id, "canonical", canonical.replaceAll("^Etc/(UTC|GMT)$", "UTC"), "names", ZONES.indexOf(canonical),
          "since", Math.max(since, 0) / 1000, "standard", standard(id, SUNDAY))));
    }
    return zones;
  }

  /** A zone keeps its names for as long as this stays the same. */
  private static String era(TimeZoneNames names, String zone, long time) {
    return names.getMetaZoneID(zone, Math.max(time, 0)) + standard(zone, time);
  }

  private static int standard(String zone, long time) {
    int[] offsets = new int[2];
    TimeZone.getFrozenTimeZone(zone).getOffset(time, false, offsets);
    return offsets[0] / 1000;
  }
}
