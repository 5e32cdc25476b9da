package scripts

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"maestro-tools/analysis/source"
	"maestro-tools/engine/script"
)

// libraries pairs a bundle from npm with a use of it, as a tester would paste them into one script.
var libraries = [][2]string{
	{"otpauth/dist/otpauth.umd.min.js", `['SHA1', 'SHA512'].map(algorithm => new OTPAuth.TOTP({secret: 'JBSWY3DPEHPK3PXP', algorithm}).generate({timestamp: 2e12}))`},
	{"jssha/dist/sha.js", `['SHA-1', 'SHA-512', 'SHA3-256'].map(kind => new jsSHA(kind, 'TEXT', {hmacKey: {value: 'ké', format: 'TEXT'}}).update('é😀').getHash('B64'))`},
	{"js-sha256/build/sha256.min.js", `[sha256('é'), sha256.hmac('key', new Uint8Array([1, 2])), sha224(new ArrayBuffer(3))]`},
	{"crypto-js/crypto-js.js", `[CryptoJS.HmacSHA256('é', 'key'), CryptoJS.MD5('a'), CryptoJS.AES.encrypt('text', CryptoJS.MD5('k'), {iv: CryptoJS.MD5('i')})]`},
	{"js-base64/base64.js", `[Base64.encode('é😀'), Base64.decode('w6nwn5iA')]`},
	{"dayjs/dayjs.min.js", `[dayjs('2031-01-31').add(1, 'month').format('dddd D MMM YYYY h:mm A'), dayjs(2e12).diff('2031-03-04', 'day')]`},
	{"moment/min/moment-with-locales.min.js", `[moment(2e12).locale('de').format('LLLL'), moment('4.3.31', 'D.M.YY').from(2e12)]`},
	{"luxon/build/global/luxon.min.js", `const t = luxon.DateTime.fromMillis(2e12, {zone: 'America/New_York'}); [t.plus({months: 7}).toISO(), t.setLocale('fr').toFormat('cccc d LLLL'), t.toLocaleString(luxon.DateTime.DATETIME_FULL)]`},
}

// CompareLibraries runs each bundle under modules in both engines. They must agree, and neither may fail.
func CompareLibraries(modules string, log io.Writer) error {
	var codes []string
	for _, library := range libraries {
		bundle, err := os.ReadFile(filepath.Join(modules, library[0]))
		if err != nil {
			return err
		}
		// Scripts are strict, so `this` is undefined where a bundle looks for the global object.
		codes = append(codes, fmt.Sprintf("(function () {\nconst self = this;\n%s\n;output.answer = String(eval(%q))\n}).call(globalThis); output.answer", bundle, library[1]))
	}
	answers, err := ask(codes, "")
	for i, theirs := range answers {
		engine := script.New(script.Options{Platform: "web"})
		fault := engine.Run(context.Background(), source.NewFile(libraries[i][0], codes[i]), nil)
		ours, _ := engine.Lookup([]string{"output", "answer"})
		fmt.Fprintf(log, "%s: %s\n", libraries[i][0], ours)
		if fault != nil || ours != theirs {
			err = cmp.Or(err, fmt.Errorf("%s gives %q in Maestro and %q here: %v", libraries[i][0], theirs, ours, fault))
		}
	}
	return err
}
