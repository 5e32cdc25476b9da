package engine

import (
	"context"
	"errors"
	"fmt"
	"image"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"maestro-tools/engine/event"
	"maestro-tools/runtime/device"
	"maestro-tools/runtime/devicetest/fake"
)

func eachSeed(t *testing.T, test func(t *testing.T, random *rand.Rand)) {
	for seed := range uint64(100) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { test(t, rand.New(rand.NewPCG(seed, 1))) })
	}
}

func oneOf[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func randomSteps(random *rand.Rand) string {
	var steps strings.Builder
	for range 12 {
		fmt.Fprintf(&steps, "- %s\n", oneOf(random,
			"tapOn: A", "tapOn: A", "longPressOn: A", "tapOn: {point: '1,1'}", "swipe: {from: A, direction: DOWN}", "scroll", "back", "launchApp",
			"inputText: a", "eraseText", "pressKey: Enter", "openLink: a", "back: {optional: true}", "tapOn: {text: A, retryTapIfNoChange: true}",
			"assertVisible: A", "assertNotVisible: B", "copyTextFrom: A", "takeScreenshot: a", "assertTrue: x", "waitForAnimationToEnd",
			"runFlow: {when: {visible: A}, commands: [hideKeyboard]}", "scrollUntilVisible: {element: A}",
		))
	}
	return steps.String()
}

// After each mutation the app moves, without a break, for a random time within the budget.
func TestNoMutationOvertakesAPendingBoundary(t *testing.T) {
	eachSeed(t, func(t *testing.T, random *rand.Rand) {
		dev := fake.New()
		var restsAt time.Time
		phase := func() time.Time { return slices.MinFunc([]time.Time{time.Now(), restsAt}, time.Time.Compare) }
		dev.Show = func() []*device.Node {
			return fake.Rows("A", fmt.Sprint(phase().UnixNano(), len(dev.Named("tap", "pan", "back"))))
		}
		dev.Shade = func() uint8 { return uint8(phase().UnixMilli() / 10) }
		dev.On = func(c fake.Call) error {
			if !c.Mutates() {
				return nil
			}
			if c.At.Before(restsAt) {
				t.Errorf("%s came %s before the app was at rest", c, restsAt.Sub(c.At))
			}
			if c.Name != "stop" && c.Name != "permissions" {
				restsAt = c.At.Add(time.Duration(1+random.IntN(1200)) * time.Millisecond)
			}
			return nil
		}
		signal := func(*trial, *Options) device.Device { return oneOf[device.Device](random, dev, resting{dev, &restsAt}) }
		play(t, dev, randomSteps(random), signal).passes()
	})
}

// resting has an exact idle signal.
type resting struct {
	*fake.Device
	at *time.Time
}

func (d resting) AwaitIdle(ctx context.Context, limit time.Duration, _ device.Activity) (device.Activity, error) {
	return idleAfter(ctx, time.Until(*d.at), limit)
}

func (d resting) AwaitChange(ctx context.Context, limit time.Duration) error {
	return device.Sleep(ctx, limit)
}

// The element moves whenever a step starts, so only a capture from that step knows where it is.
func TestNoGeometryIsReused(t *testing.T) {
	eachSeed(t, func(t *testing.T, random *rand.Rand) {
		dev, top := fake.New(), 0
		dev.Show = func() []*device.Node { return []*device.Node{{Text: "A", Bounds: image.Rect(0, top, 100, top+10)}} }
		dev.On = func(c fake.Call) error {
			if strings.HasPrefix(c.Args, "(50,") && !strings.HasPrefix(c.Args, fmt.Sprintf("(50,%d)", top+5)) {
				t.Errorf("%s, with the element at %d", c, top)
			}
			return nil
		}
		play(t, dev, randomSteps(random), func(tr *trial, o *Options) device.Device {
			record := o.Observer
			o.Observer = func(e event.Event) {
				if record(e); e.Kind == event.StepEnd {
					top += 20
				}
			}
			return oneOf[device.Device](random, dev, idler{dev, 30 * time.Millisecond})
		}).passes()
	})
}

// Every level types its own name after its inner blocks, which end in any way.
func TestScopesAreRestoredAfterAnyFailure(t *testing.T) {
	eachSeed(t, func(t *testing.T, random *rand.Rand) {
		var files strings.Builder
		names := 0
		var body func(name string, depth int) string
		body = func(name string, depth int) string {
			var steps []string
			for range random.IntN(3) * min(depth, 1) {
				names++
				inner := fmt.Sprint("v", names)
				command, commands := oneOf(random, "runFlow", "retry"), body(inner, depth-1)
				if random.IntN(2) == 0 {
					steps = append(steps, fmt.Sprintf("{%s: {optional: true, env: {V: %s}, commands: %s}}", command, inner, commands))
				} else {
					fmt.Fprintf(&files, "-- %s.yaml --\nappId: a\nenv: {V: %[1]s}\nonFlowComplete: [{openLink: '%[1]s=${V}'}]\n---\n%s\n", inner, commands)
					steps = append(steps, fmt.Sprintf("{%s: {optional: true, env: {V: wrong}, file: %s.yaml}}", command, inner))
				}
				steps = append(steps, fmt.Sprintf("{openLink: '%s=${V}'}", name))
			}
			return "[" + strings.Join(append(steps, oneOf(random, "{assertTrue: x}", "{assertTrue: ''}", "stopApp", "{assertTrue: ''}", "killApp", "{runScript: {file: a.js, env: {V: script}}}")), ", ") + "]"
		}
		text := "appId: a\nenv: {V: top}\nonFlowComplete: [{openLink: 'top=${V}'}]\n---\n" + body("top", 3) + "\n"
		dev := fake.New()
		dev.On = func(c fake.Call) error {
			return map[string]error{"stop": device.Refused("no"), "kill": oneOf(random, nil, nil, errors.New("fault"))}[c.Name]
		}
		play(t, dev, text+files.String()+"-- a.js --\nif (V) output.ran = true")
		for _, call := range dev.Named("open") {
			if want, got, _ := strings.Cut(strings.Fields(call)[1][1:], "="); want != got {
				t.Errorf("in the scope of %s, V is %s", want, got)
			}
		}
		if len(dev.Named("open")) == 0 {
			t.Error("onFlowComplete did not run")
		}
	})
}
