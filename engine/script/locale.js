// The interpreter has no Intl, and its toLocale methods ignore what they are asked for.
// These write American English, and refuse the rest rather than get it wrong.
(function () {
  "use strict";
  const MONTHS = "January February March April May June July August September October November December".split(" ");
  const DAYS = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday".split(" ");
  const DIGITS = ["numeric", "2-digit"];
  const DATE_OPTIONS = { weekday: ["long", "short"], year: DIGITS, month: [...DIGITS, "long", "short"], day: DIGITS, timeZone: ["UTC"] };
  const TIME_OPTIONS = { hour: DIGITS, minute: DIGITS, second: DIGITS, hour12: [true, false], timeZone: ["UTC"] };
  const PLACES = [0, 1, 2, 3, 4, 5, 6];
  const NUMBER_OPTIONS = { minimumFractionDigits: PLACES, maximumFractionDigits: PLACES, style: ["decimal"] };

  function check(method, locale, options, known) {
    const refuse = (what) => {
      throw new RangeError(`${method} does not support ${what} here; build the text from its parts`);
    };
    if (!/^(|default|en|en-us)$/i.test(locale ?? "")) refuse(`the locale "${locale}"`);
    for (const [name, value] of Object.entries(options)) {
      if (value !== undefined && !known[name]?.includes(value)) refuse(`\`${name}: ${JSON.stringify(value)}\``);
    }
    const { weekday, year, month, day, hour, minute, second } = options;
    const hasGap = (weekday && (year || month) && !day) || ((weekday || year) && day && !month) || (minute && !hour) || (second && !minute);
    if (hasGap) refuse("this choice of fields");
  }

  const read = (date, part, options) => date[`get${options.timeZone ? "UTC" : ""}${part}`]();
  const two = (number) => String(number).padStart(2, "0").slice(-2);
  const joined = (separator, ...parts) => parts.filter(Boolean).join(separator);
  const named = (name, style) => style && (style === "short" ? name.slice(0, 3) : name);
  const digits = (number, style) => style && (style === "2-digit" ? two(number) : String(number));

  function dateText(date, options) {
    const asked = options.weekday || options.year || options.month || options.day;
    const style = asked ? options : { year: "numeric", month: "numeric", day: "numeric" };
    const weekday = named(DAYS[read(date, "Day", options)], style.weekday);
    const year = digits(read(date, "FullYear", options), style.year);
    const day = digits(read(date, "Date", options), style.day);
    const month = read(date, "Month", options);
    if (style.month !== "long" && style.month !== "short") {
      return joined(", ", weekday, joined("/", digits(month + 1, style.month), day, year));
    }
    return joined(", ", weekday, joined(day ? ", " : " ", joined(" ", named(MONTHS[month], style.month), day), year));
  }

  function timeText(date, options) {
    const style = options.hour ? options : { hour: "numeric", minute: "numeric", second: "numeric" };
    const hours = read(date, "Hours", options);
    const rest = [style.minute && two(read(date, "Minutes", options)), style.second && two(read(date, "Seconds", options))];
    if (options.hour12 === false) return joined(":", two(hours || 24), ...rest);
    return `${joined(":", digits(hours % 12 || 12, style.hour), ...rest)} ${hours < 12 ? "AM" : "PM"}`;
  }

  function bothTexts(date, options) {
    const time = options.hour;
    const day = options.weekday || options.year || options.month || options.day;
    const separator = options.month === "long" ? " at " : ", ";
    return joined(separator, (day || !time) && dateText(date, options), (time || !day) && timeText(date, options));
  }

  function numberText(number, { minimumFractionDigits, maximumFractionDigits }) {
    if (!(Math.abs(number) < 1e15)) return String(number);
    const least = minimumFractionDigits ?? 0;
    const most = maximumFractionDigits ?? Math.max(least, 3);
    // Rounding goes by the decimal digits, so that 1.005 becomes 1.01.
    const [mantissa, exponent] = Math.abs(number).toExponential().split("e");
    const rounded = Math.round(Number(`${mantissa}e${Number(exponent) + most}`)) / 10 ** most;
    const [whole, fraction = ""] = rounded.toFixed(most).split(".");
    return (number < 0 ? "-" : "") + joined(".", whole.replace(/\B(?=(\d{3})+$)/g, ","), fraction.replace(/0+$/, "").padEnd(least, "0"));
  }

  for (const [type, method, known, write] of [
    [Date, "toLocaleDateString", DATE_OPTIONS, dateText],
    [Date, "toLocaleTimeString", TIME_OPTIONS, timeText],
    [Date, "toLocaleString", { ...DATE_OPTIONS, ...TIME_OPTIONS }, bothTexts],
    [Number, "toLocaleString", NUMBER_OPTIONS, numberText],
  ]) {
    type.prototype[method] = function (locale, options = {}) {
      check(method, locale, options, known);
      return isNaN(this) ? String(this) : write(this, options);
    };
  }
})();
