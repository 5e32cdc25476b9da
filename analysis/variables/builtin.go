package variables

import (
	"slices"
	"strings"

	"maestro-tools/analysis/js/library"
)

// Builtins describes the names that every run defines.
var Builtins = map[string]string{
	"MAESTRO_FILENAME":    "The name of the top-level flow's file, without its extension.",
	"MAESTRO_DEVICE_UDID": "The id of the device that the flow runs on.",
	"MAESTRO_SHARD_INDEX": "The shard's number, from 0.",
	"MAESTRO_SHARD_ID":    "The shard's number, from 1.",
	"MAESTRO_SERVE_URL":   "The address of the folder that `maestro-run test --serve` serves.",
	"maestro.platform":    "`android`, `ios` or `web`.",
	"maestro.copiedText":  "The text that `copyTextFrom` or `setClipboard` last kept.",
}

// Reserved lists the names that Maestro's script engine takes, so that no variable can have them.
var Reserved = []string{"output", "maestro", "http", "faker", "json", "relativePoint"}

var javaScriptGlobals = strings.Fields(`
	AggregateError Array ArrayBuffer Atomics BigInt BigInt64Array BigUint64Array Boolean DataView Date Error EvalError
	FinalizationRegistry Float32Array Float64Array Function Infinity Int16Array Int32Array Int8Array Intl JSON Map Math NaN
	Number Object Promise Proxy RangeError ReferenceError Reflect RegExp Set SharedArrayBuffer String Symbol SyntaxError
	TypeError URIError Uint16Array Uint32Array Uint8Array Uint8ClampedArray WeakMap WeakRef WeakSet arguments console
	decodeURI decodeURIComponent encodeURI encodeURIComponent escape eval globalThis isFinite isNaN parseFloat parseInt
	print undefined unescape`)

// IsGlobal is true for a name that JavaScript or the script engine defines.
func IsGlobal(name string) bool {
	return slices.Contains(Reserved, name) || slices.Contains(javaScriptGlobals, name) || isLacking(name)
}

// isLacking is true of a function that scripts lack, which has a rule of its own. `URL` is a usual variable.
func isLacking(name string) bool {
	return name != "URL" && slices.Contains(lacking, name)
}

var lacking = slices.Concat(library.Missing(), library.Nowhere())
