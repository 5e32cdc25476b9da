// Intl and the toLocale methods. The Go side holds the rules; this gives them JavaScript's shape.
(function (native) {
  "use strict";

  /** @type {(locales: *) => string} */
  const firstTag = (locales) => {
    if (locales === null) throw new TypeError("the locale is null");
    for (const listed of Array.isArray(locales) ? locales : []) {
      if (!/^[a-z]{2,8}(-[a-z\d]{1,8})*$/i.test(listed)) throw new RangeError(`"${listed}" is not a locale`);
    }
    const tag = typeof locales === "string" ? locales : locales?.[0];
    return tag === undefined || tag === "default" ? "en-US" : String(tag);
  };

  /** @type {(options: object | undefined) => Record<string, string>} */
  const asText = (options) => {
    if (options === null) throw new TypeError("the options are null");
    const texts = {};
    for (const name in options) {
      const value = options[name];
      const isFlag = name === "hour12" || name === "numeric" || (name === "useGrouping" && !value);
      // The standard takes these two words, unlike the booleans, for no option at all.
      if (name === "useGrouping" && (value === "true" || value === "false")) continue;
      if (value !== undefined) texts[name] = String(isFlag ? Boolean(value) : value);
    }
    return texts;
  };

  /** Text and big integers keep all of their digits. @type {(value: *) => string} */
  const decimal = (value) => {
    if (typeof value === "bigint" || (typeof value === "string" && /^-?\d+(\.\d+)?$/.test(value))) return String(value);
    const number = Number(value);
    if (Math.abs(number) > 2 ** 53 && /\d/.test(value)) throw new RangeError(`${value} is not supported here, as it is not exact; pass a BigInt`);
    return Object.is(number, -0) ? "-0" : String(number);
  };

  /** @type {(value: *) => number} */
  const moment = (value) => (value === undefined ? Date.now() : new Date(Number(value)).getTime());

  /** @type {(owner: object, members: object) => void} */
  const define = (owner, members) => {
    for (const key of Reflect.ownKeys(members)) {
      Object.defineProperty(owner, key, { ...Object.getOwnPropertyDescriptor(members, key), enumerable: false });
    }
  };

  /** @type {(name: string, open: Function, convert: (value: *) => *) => Function} */
  function formatter(name, open, convert) {
    const opened = new WeakMap();
    function Formatter(locales, options) {
      const self = new.target ? this : Object.create(Formatter.prototype);
      opened.set(self, open(firstTag(locales), asText(options), name));
      return self;
    }
    define(Formatter, { name });
    define(Formatter.prototype, {
      get format() {
        return (value) => opened.get(this).text(convert(value));
      },
      formatToParts(value) {
        return opened.get(this).parts(convert(value));
      },
      resolvedOptions() {
        return opened.get(this).resolved();
      },
      [Symbol.toStringTag]: `Intl.${name}`,
    });
    return Formatter;
  }

  define(globalThis, {
    Intl: { DateTimeFormat: formatter("DateTimeFormat", native.dates, moment), NumberFormat: formatter("NumberFormat", native.numbers, decimal) },
  });

  for (const method of ["toLocaleString", "toLocaleDateString", "toLocaleTimeString"]) {
    define(Date.prototype, {
      [method](locales, options) {
        const time = this.getTime();
        return Number.isNaN(time) ? "Invalid Date" : native.dates(firstTag(locales), asText(options), method).text(time);
      },
    });
  }
  for (const type of [Number, BigInt]) {
    define(type.prototype, {
      toLocaleString(locales, options) {
        return native.numbers(firstTag(locales), asText(options)).text(decimal(this.valueOf()));
      },
    });
  }
  for (const type of [Array, Object.getPrototypeOf(Uint8Array)]) {
    define(type.prototype, {
      toLocaleString(locales, options) {
        return Array.from(this, (item) => item?.toLocaleString(locales, options)).join();
      },
    });
  }
  const compare = String.prototype.localeCompare;
  define(String.prototype, {
    localeCompare(other, locales, options) {
      if (locales === undefined && options === undefined) return compare.call(this, other);
      return native.compare(firstTag(locales), asText(options), String(this), String(other));
    },
    toLocaleUpperCase(locales) {
      return native.changeCase(firstTag(locales), String(this), true);
    },
    toLocaleLowerCase(locales) {
      return native.changeCase(firstTag(locales), String(this), false);
    },
  });
});
