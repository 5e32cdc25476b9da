// Command run times maestro-run, Playwright and Maestro on the same flows, in the
// same Chromium, and prints Markdown tables. Run it with `make bench-run`.
package main

import (
	"flag"
	"log"
	"os/exec"
	"regexp"
)

const here = "conformance/bench/run"

var (
	runs        = flag.Int("runs", 5, "runs of each flow in maestro-run and in Playwright")
	maestroRuns = flag.Int("maestro-runs", 1, "runs of each flow in Maestro")
	only        = flag.String("only", "", "run the cases whose names match this `regexp`")
	steps       = flag.Bool("steps", false, "print each step's time too")
	traces      = flag.Bool("traces", false, "time maestro-run alone, with each value of --trace")
)

// app is a site to serve. Its name is that of its Playwright twin, in twins/.
type app struct {
	name, title, folder string
	width, height       int
}

var (
	shop = app{"shop", "Shop", "examples/shop/app", 1280, 900}
	mui  = app{"mui", "MUI form", "bin/apps/mui/dist", 1024, 768}
	rnw  = app{"rnw", "React Native Web", "bin/apps/rnw/dist", 1024, 768}
)

type benchCase struct {
	name      string
	app       app
	flow      string
	inMaestro bool
}

// The flows of MUI and React Native Web scroll inside a pane, which Maestro cannot do.
var cases = []benchCase{
	{"mui", mui, "conformance/apps/mui/flows/booking.yaml", false},
	{"rnw", rnw, "conformance/apps/rnw/flows/shop.yaml", false},
	{"shop-short", shop, here + "/flows/short.yaml", true},
	{"shop-long", shop, here + "/flows/long.yaml", true},
	{"shop-taps", shop, here + "/flows/taps.yaml", false},
}

func main() {
	log.SetFlags(0)
	flag.Parse()
	if *runs < 1 {
		log.Fatal("-runs must be at least 1")
	}
	names, err := regexp.Compile(*only)
	if err != nil {
		log.Fatal(err)
	}
	browser, err := exec.LookPath("chromium")
	if err != nil {
		log.Fatal(err)
	}
	var all []measured
	for _, c := range cases {
		if !names.MatchString(c.name) {
			continue
		}
		samples, err := measure(c, browser)
		if err != nil {
			log.Fatal(err)
		}
		all = append(all, measured{c, samples})
	}
	if len(all) == 0 {
		log.Fatalf("no case matches %s", names)
	}
	if *traces {
		printTraceCosts(all)
		return
	}
	printTimes(all)
	printRatios(all)
	if *steps {
		for _, m := range all {
			printSteps(m)
		}
	}
}
