// Mends the built-ins that would give another answer than Maestro's without an error.
(function (native) {
  "use strict";
  const { isoDate, toWall, fromWall, mendSource, unmendPattern } = native;
  const { construct } = Reflect;
  const { isPrototypeOf } = Object.prototype;
  const NativeDate = Date;
  const { parse: nativeParse, UTC } = Date;
  const { getTime, setTime } = Date.prototype;

  /** Changes the arguments of a constructor. @type {(name: string, change: (args: *[]) => *[], traps?: object) => void} */
  function intercept(name, change, traps) {
    const original = globalThis[name];
    // The interpreter's own `instanceof` throws for a proxy.
    Object.defineProperty(original, Symbol.hasInstance, {
      value(value) {
        return isPrototypeOf.call(this.prototype, value);
      },
    });
    globalThis[name] = original.prototype.constructor = new Proxy(original, {
      construct: (target, args, newTarget) => construct(target, change(args), newTarget),
      ...traps,
    });
  }

  // Local times are worked out in UTC, as what the wall clock shows, since the
  // interpreter misplaces those that a change of daylight time skips or repeats.
  NativeDate.parse = function parse(text) {
    const iso = isoDate(String(text));
    return /T[\d:.]+$/.test(iso) ? fromWall(nativeParse(`${iso}Z`)) : nativeParse(iso);
  };
  const { parse } = NativeDate;
  for (const field of ["FullYear", "Month", "Date", "Hours", "Minutes", "Seconds", "Milliseconds"]) {
    const setInUTC = NativeDate.prototype[`setUTC${field}`];
    NativeDate.prototype[`set${field}`] = function (...values) {
      const wall = new NativeDate(toWall(getTime.call(this)));
      return setTime.call(this, fromWall(setInUTC.apply(wall, values)));
    };
  }
  /** An object counts unless it has a primitive value of another type. @type {(value: *) => boolean} */
  const isText = (value) => {
    const own = typeof value?.valueOf === "function" ? value.valueOf() : value;
    return typeof own === "string" || Object(own) === own;
  };
  intercept("Date", (args) => {
    if (args.length > 1) return [fromWall(UTC(...args))];
    return isText(args[0]) ? [parse(args[0])] : args;
  });

  // See surrogates.go.
  const NativeRegExp = RegExp;
  const mended = ([pattern, flags]) => {
    const source = pattern instanceof NativeRegExp && flags !== undefined ? pattern.source : pattern;
    return [typeof source === "string" && !String(flags ?? "").includes("u") ? mendSource(source) : source, flags];
  };
  intercept("RegExp", mended, { apply: (target, _, args) => target(...mended(args)) });
  for (const [name, flags] of [["match", ""], ["matchAll", "g"], ["search", ""]]) {
    String.prototype[name] = new Proxy(String.prototype[name], {
      apply: (method, text, [pattern]) => method.call(text, typeof pattern === "string" ? new NativeRegExp(mendSource(pattern), flags) : pattern),
    });
  }
  const nativeSource = Object.getOwnPropertyDescriptor(NativeRegExp.prototype, "source").get;
  Object.defineProperty(NativeRegExp.prototype, "source", {
    get() {
      const source = nativeSource.call(this);
      return source.includes("\uFDD0") ? unmendPattern(source) : source;
    },
  });
  NativeRegExp.prototype.toString = function toString() {
    return `/${this.source}/${this.flags}`;
  };
  // `split` takes quadratic time with any constructor but the interpreter's own.
  Object.defineProperty(NativeRegExp, Symbol.species, {
    get() {
      return this.prototype === NativeRegExp.prototype ? NativeRegExp : this;
    },
  });

  // Go gives 14.999999999999998 for 1e15, which miscounts digits.
  const nativeLog10 = Math.log10;
  Math.log10 = function log10(number) {
    const result = nativeLog10(number);
    const whole = Math.round(result);
    return Number(`1e${whole}`) === number ? whole : result;
  };

  for (const name of "$1 $2 $3 $4 $5 $6 $7 $8 $9 lastMatch lastParen leftContext rightContext".split(" ")) {
    Object.defineProperty(NativeRegExp, name, {
      get() {
        throw new TypeError(`RegExp.${name} is not supported here; use what \`exec\` or \`match\` returns`);
      },
    });
  }
});
