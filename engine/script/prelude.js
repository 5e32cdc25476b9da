// Runs once in each context. Its value holds the functions that the Go side uses.

// The interpreter cannot be stopped inside a built-in, and one that asks for too
// much memory or stack ends the process. So the usual ways to do that are refused.
(function () {
  "use strict";
  const MAX_TEXT = 2 ** 27;
  const MAX_ITEMS = 2 ** 24;
  const MAX_DEPTH = 1000;
  const { apply, construct } = Reflect;
  const { isPrototypeOf } = Object.prototype;

  /** @type {(size: number, limit: number, what: string) => void} */
  const check = (size, limit, what) => {
    if (size > limit) throw new RangeError(`${what} is past the limit of ${limit}`);
  };

  /** @type {(owner: object, names: string, test: (self: *, args: *[]) => void) => void} */
  const guard = (owner, names, test) => {
    for (const name of names.split(" ")) {
      // A proxy keeps the function's name and length.
      owner[name] = new Proxy(owner[name], {
        apply(original, self, args) {
          test(self, args);
          return apply(original, self, args);
        },
      });
    }
  };

  /** @type {(list: *[], left: number, depth: number) => void} */
  const checkNesting = (list, left, depth) => {
    check(depth, MAX_DEPTH, "the array's depth");
    if (left < 1) return;
    for (const item of list) if (Array.isArray(item)) checkNesting(item, left - 1, depth + 1);
  };

  guard(String.prototype, "repeat", (text, [count]) => check(String(text).length * count, MAX_TEXT, "the text's length"));
  guard(String.prototype, "padStart padEnd", (_, [length]) => check(length, MAX_TEXT, "the text's length"));
  guard(Array.prototype, "fill join sort toSorted toReversed", (list) => check(list.length, MAX_ITEMS, "the array's length"));
  guard(Array, "from", (_, [items]) => check(items?.length, MAX_ITEMS, "the array's length"));
  guard(Array.prototype, "flat", (list, [depth]) => depth > 1 && checkNesting(list, depth, 0));

  /** @type {(value: *) => boolean} */
  function hasInstance(value) {
    return isPrototypeOf.call(this.prototype, value);
  }

  const arrays = "Uint8 Uint8Clamped Int8 Uint16 Int16 Uint32 Int32 Float32 Float64 BigInt64 BigUint64".split(" ");
  for (const name of ["ArrayBuffer", ...arrays.map((kind) => `${kind}Array`)]) {
    const original = globalThis[name];
    // The interpreter's own `instanceof` throws for a proxy.
    Object.defineProperty(original, Symbol.hasInstance, { value: hasInstance });
    globalThis[name] = original.prototype.constructor = new Proxy(original, {
      construct(target, args, newTarget) {
        if (typeof args[0] === "number") check(args[0] * (target.BYTES_PER_ELEMENT ?? 1), MAX_TEXT, "the buffer's size");
        return construct(target, args, newTarget);
      },
    });
  }
})();

({
  /** A direct eval keeps declarations local and yields the last expression. @returns {*} */
  evaluate: function () {
    return eval(arguments[0]);
  },
  /** @type {(value: *, name: string) => boolean} */
  hasOwn: Object.hasOwn,
  /** @type {(text: string) => *} */
  json: (text) => JSON.parse(text),
  /** @type {(x: number, y: number) => string} */
  relativePoint: (x, y) => `${Math.ceil(x * 100)}%,${Math.ceil(y * 100)}%`,
});
