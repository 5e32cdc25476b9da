import java.math.BigDecimal;
import java.text.AttributedCharacterIterator;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.graalvm.shadowed.com.ibm.icu.number.LocalizedNumberFormatter;
import org.graalvm.shadowed.com.ibm.icu.number.Notation;
import org.graalvm.shadowed.com.ibm.icu.number.NumberFormatter;
import org.graalvm.shadowed.com.ibm.icu.number.NumberFormatter.SignDisplay;
import org.graalvm.shadowed.com.ibm.icu.number.NumberFormatter.UnitWidth;
import org.graalvm.shadowed.com.ibm.icu.number.Precision;
import org.graalvm.shadowed.com.ibm.icu.text.DecimalFormatSymbols;
import org.graalvm.shadowed.com.ibm.icu.text.NumberFormat.Field;
import org.graalvm.shadowed.com.ibm.icu.text.NumberingSystem;
import org.graalvm.shadowed.com.ibm.icu.util.Currency;
import org.graalvm.shadowed.com.ibm.icu.util.MeasureUnit;

/** The part of a locale's table that is about numbers. It learns each layout by formatting samples. */
final class Numbers {
  /** A field inside another comes first. */
  private static final List<Map.Entry<Field, String>> TYPES = List.of(
      Map.entry(Field.GROUPING_SEPARATOR, "group"), Map.entry(Field.INTEGER, "integer"), Map.entry(Field.DECIMAL_SEPARATOR, "decimal"),
      Map.entry(Field.FRACTION, "fraction"), Map.entry(Field.CURRENCY, "currency"), Map.entry(Field.PERCENT, "percentSign"),
      Map.entry(Field.SIGN, "sign"), Map.entry(Field.COMPACT, "compact"));
  private static final List<String> DIGITS = List.of("group", "integer", "decimal", "fraction");
  private static final BigDecimal SAMPLE = new BigDecimal("12345678.9");

  record Part(String type, String value) {}

  /** The signs are none, minus and plus. */
  record Layout(List<List<Part>> signs, String group, String decimal, int groupSize, boolean groupsThousand) {}

  private final Locale locale;
  private final LocalizedNumberFormatter plain;
  private final List<Layout> layouts = new ArrayList<>();

  Numbers(Locale locale) {
    this.locale = locale;
    plain = NumberFormatter.withLocale(locale);
  }

  Map<String, Object> table() {
    var symbols = DecimalFormatSymbols.getInstance(locale);
    return Map.of("decimal", layout(plain, false), "percent", layout(plain.unit(MeasureUnit.PERCENT), false),
        "currencies", currencies(), "compact", compact(), "layouts", layouts,
        "digits", symbols.getDigitStrings(), "nan", symbols.getNaN(), "numberingSystem", NumberingSystem.getInstance(locale).getName());
  }

  /** Every currency that some country uses. */
  private Map<String, Object> currencies() {
    var currencies = new TreeMap<String, Object>();
    for (String country : Locale.getISOCountries()) {
      String[] codes = Currency.getAvailableCurrencyCodes(new Locale("", country), new java.util.Date(1_736_035_200_000L));
      for (String code : codes == null ? new String[0] : codes) {
        currencies.computeIfAbsent(code, this::currency);
      }
    }
    return currencies;
  }

  private Object currency(String code) {
    var currency = Currency.getInstance(code);
    var symbols = new ArrayList<String>();
    var indexes = new ArrayList<Integer>();
    for (UnitWidth width : List.of(UnitWidth.SHORT, UnitWidth.NARROW, UnitWidth.ISO_CODE)) {
      var formatter = plain.unit(currency).unitWidth(width);
      symbols.add(value(parts(formatter, SAMPLE), "currency"));
      indexes.addAll(List.of(layout(formatter, false), layout(formatter, true)));
    }
    // The engine takes the number of places from Java, whose list may lack a new currency.
    int places = java.util.Currency.getAvailableCurrencies().stream().filter(c -> c.getCurrencyCode().equals(code))
        .mapToInt(java.util.Currency::getDefaultFractionDigits).filter(n -> n >= 0).findFirst().orElse(2);
    return new TreeMap<>(Map.of("places", places, "symbols", symbols, "layouts", indexes));
  }

  /** For each power of ten, null if the wording depends on the number. */
  private List<Object> compact() {
    var formatter = plain.notation(Notation.compactShort());
    var powers = new ArrayList<Object>();
    for (int power = 0; power < 15; power++) {
      int at = power;
      var forms = Stream.of("1", "1.1", "1.5", "2", "2.1", "3", "5", "9").map(n -> signs(formatter, new BigDecimal(n).movePointRight(at), false)).distinct().toList();
      long shown = parts(formatter, BigDecimal.TEN.pow(power)).stream().filter(p -> p.type.equals("integer")).mapToLong(p -> p.value.length()).sum();
      powers.add(forms.size() > 1 ? null : new TreeMap<>(Map.of("shift", power + 1 - shown, "signs", forms.get(0))));
    }
    return powers;
  }

  private int layout(LocalizedNumberFormatter formatter, boolean accounting) {
    var precise = formatter.precision(Precision.fixedFraction(1));
    var signed = precise.sign(accounting ? SignDisplay.ACCOUNTING : SignDisplay.AUTO);
    var sample = parts(signed, SAMPLE);
    var groups = sample.stream().filter(p -> p.type.equals("integer")).toList();
    var layout = new Layout(signs(precise, SAMPLE, accounting), value(sample, "group"), value(sample, "decimal"),
        groups.get(groups.size() - 2).value.length(), !value(parts(signed, new BigDecimal(1000)), "group").isEmpty());
    if (!layouts.contains(layout)) {
      layouts.add(layout);
    }
    return layouts.indexOf(layout);
  }

  private static List<List<Part>> signs(LocalizedNumberFormatter formatter, BigDecimal number, boolean accounting) {
    var usual = formatter.sign(accounting ? SignDisplay.ACCOUNTING : SignDisplay.AUTO);
    var always = formatter.sign(accounting ? SignDisplay.ACCOUNTING_ALWAYS : SignDisplay.ALWAYS);
    return List.of(frame(parts(usual, number), ""), frame(parts(usual, number.negate()), "minusSign"), frame(parts(always, number), "plusSign"));
  }

  /** Leaves one blank part for the digits, and one for the currency. */
  private static List<Part> frame(List<Part> parts, String sign) {
    var frame = new ArrayList<Part>();
    var number = new Part("number", "");
    for (Part part : parts) {
      if (!DIGITS.contains(part.type)) {
        frame.add(new Part(part.type.equals("sign") ? sign : part.type, part.type.equals("currency") ? "" : part.value));
      } else if (!frame.contains(number)) {
        frame.add(number);
      }
    }
    return frame;
  }

  private static String value(List<Part> parts, String type) {
    return parts.stream().filter(p -> p.type.equals(type)).map(Part::value).findFirst().orElse("");
  }

  private static List<Part> parts(LocalizedNumberFormatter formatter, BigDecimal number) {
    var formatted = formatter.format(number);
    var parts = new ArrayList<Part>();
    AttributedCharacterIterator text = formatted.toCharacterIterator();
    for (int start = 0; start < text.getEndIndex(); start = text.getRunLimit()) {
      text.setIndex(start);
      String type = TYPES.stream().filter(t -> text.getAttribute(t.getKey()) != null).map(Map.Entry::getValue).findFirst().orElse("literal");
      parts.add(new Part(type, formatted.toString().substring(start, text.getRunLimit())));
    }
    return parts;
  }
}
