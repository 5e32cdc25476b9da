package suite

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"maestro-tools/analysis/flow"
	"maestro-tools/analysis/secret"
	"maestro-tools/analysis/source"
	"maestro-tools/analysis/workspace"
	"maestro-tools/engine"
	"maestro-tools/engine/event"
	"maestro-tools/runtime/device"
	"maestro-tools/runtime/devicetest/fake"
)

// bench runs flows whose one step opens a link. The link tells the device what to do.
type bench struct {
	Options
	plan   Plan
	opened []string
	// results holds "name device status" for each attempt, as they end.
	results []string
	took    time.Duration
	passed  bool
	cancel  context.CancelFunc
	mu      sync.Mutex
}

// note is called from every lane.
func (b *bench) note(list *[]string, item string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	*list = append(*list, item)
}

// newBench takes flows as "name" or "name link". A name in capitals is part of the sequence.
func newBench(flows ...string) *bench {
	b := &bench{plan: Plan{Config: &flow.Config{}}}
	for _, description := range flows {
		name, link, _ := strings.Cut(description, " ")
		path, _ := filepath.Abs(name + ".yaml")
		f := flow.Parse(source.NewFile(path, fmt.Sprintf("appId: app\n---\n- openLink: %q", link)))
		b.plan.Entries = append(b.plan.Entries, Entry{
			Flow: f, InSequence: name == strings.ToUpper(name), Web: strings.HasPrefix(name, "web"),
			Options: engine.Options{Library: workspace.New(""), Secrets: secret.NewSet()},
		})
	}
	return b
}

// lane adds a device that can be opened a number of times.
func (b *bench) lane(id string, opens int) *bench {
	platform := device.Android
	if id == "browser" {
		platform = device.Web
	}
	b.Lanes = append(b.Lanes, &Lane{Platform: platform, Open: func(context.Context) (device.Device, error) {
		// Lanes open a moment apart, so that the order of flows is certain.
		time.Sleep(time.Duration(id[0]) * time.Microsecond)
		if opens--; opens < 0 {
			return nil, errors.New(id + " is gone")
		}
		b.note(&b.opened, id)
		dev, flaked := fake.New(), false
		dev.ID, dev.On = id, func(c fake.Call) error {
			if c.Name != "open" {
				return nil
			}
			link := strings.Fields(c.Args)[0][1:]
			time.Sleep(map[bool]time.Duration{true: 10 * time.Second, false: time.Second}[link == "slow"])
			switch {
			case link == "fails", link == "flaky" && !flaked:
				flaked = true
				return device.Refused("no")
			case link == "unplugs-"+id:
				return device.Lost("unplugged")
			case link == "interrupts":
				b.cancel()
			case strings.Contains(link, "="):
				b.note(&b.results, link)
			}
			return nil
		}
		return dev, nil
	}})
	return b
}

func (b *bench) run(t *testing.T) *bench {
	names := map[int]string{}
	var observing sync.Mutex
	b.OutputDir, b.Observer = t.TempDir(), func(e event.Event) {
		observing.Lock()
		defer observing.Unlock()
		switch {
		case e.Kind == event.FlowStart && e.Device != nil:
			names[e.FlowID] = e.Name + " " + e.Device.ID
		case e.Kind == event.FlowStart:
			names[e.FlowID] = e.Name
		case e.Kind == event.FlowEnd:
			b.note(&b.results, names[e.FlowID]+" "+string(e.Status))
		case e.Level == event.Error:
			b.note(&b.results, e.Message)
		}
	}
	synctest.Test(t, func(*testing.T) {
		var ctx context.Context
		ctx, b.cancel = context.WithCancel(context.Background())
		defer b.cancel()
		began := time.Now()
		b.passed = Run(ctx, &b.plan, b.Options).Passed
		b.took = time.Since(began).Round(time.Second)
	})
	return b
}

func (b *bench) want(t *testing.T, passed bool, results string) *bench {
	t.Helper()
	if diff := cmp.Diff(strings.Split(results, ", "), b.run(t).results); diff != "" || b.passed != passed {
		t.Errorf("passed is %v (-want +got):\n%s", b.passed, diff)
	}
	return b
}

func TestADeviceIsOpenedOnceAndAFailureStopsNoOtherFlow(t *testing.T) {
	b := newBench("a", "b fails", "c").lane("x", 9).want(t, false, "a x passed, b x failed, c x passed")
	if len(b.opened) != 1 || b.Lanes[0].Device() == nil {
		t.Errorf("opened %v, and kept %v", b.opened, b.Lanes[0].Device())
	}
}

func TestNoDeviceIdlesWhileFlowsWait(t *testing.T) {
	b := newBench("a slow", "b", "c", "d").lane("x", 1).lane("y", 1).want(t, true, "b y passed, c y passed, d y passed, a x passed")
	if b.took != 10*time.Second {
		t.Errorf("it took %s", b.took)
	}
}

func TestALostDevicesFlowsGoToTheOthers(t *testing.T) {
	newBench("a unplugs-x", "b", "c", "d").lane("x", 1).lane("y", 1).want(t, false, "a x failed, b y passed, x is gone, c y passed, d y passed")
}

func TestALostDeviceIsOpenedAgainIfItCanBe(t *testing.T) {
	newBench("a unplugs-x", "b").lane("x", 2).want(t, false, "a x failed, b x passed")
	newBench("a unplugs-x", "b").lane("x", 1).want(t, false, "a x failed, x is gone, b skipped")
}

func TestARetryMayMoveToAnotherDevice(t *testing.T) {
	b := newBench("a unplugs-x", "b slow").lane("x", 1).lane("y", 1)
	b.Retries = 1
	b.want(t, false, "a x failed, x is gone, b y passed, a y passed")
}

func TestRetries(t *testing.T) {
	b := newBench("a flaky", "b").lane("x", 1)
	b.Retries = 2
	b.want(t, true, "a x failed, a x passed, b x passed")
	b = newBench("a fails").lane("x", 1)
	b.Retries = 2
	b.want(t, false, "a x failed, a x failed, a x failed")
}

func TestFailFastLetsRunningFlowsEnd(t *testing.T) {
	b := newBench("a fails", "b slow", "c").lane("x", 1).lane("y", 1)
	b.FailFast = true
	b.want(t, false, "a x failed, c skipped, b y passed")
}

func TestEveryLaneRunsEveryFlow(t *testing.T) {
	b := newBench("a", "b ${MAESTRO_FILENAME}=${MAESTRO_DEVICE_UDID}${MAESTRO_SHARD_INDEX}${MAESTRO_SHARD_ID}").lane("x", 1).lane("y", 1)
	b.EveryLane = true
	b.want(t, true, "a x passed, a y passed, b=x01, b x passed, b=y12, b y passed")
}

func TestTheSequenceRunsFirstAndAloneOnOneDevice(t *testing.T) {
	b := newBench("A", "B slow", "c", "d").lane("x", 1).lane("y", 1).run(t)
	if !slices.Equal(b.results[:2], []string{"A x passed", "B x passed"}) || b.took != 12*time.Second {
		t.Errorf("%v in %s", b.results, b.took)
	}
}

func TestAFailureInTheSequenceMayDropItsRest(t *testing.T) {
	b := newBench("A fails", "B", "c").lane("x", 1)
	b.plan.Config = flow.ParseConfig(source.NewFile("config.yaml", "executionOrder: {continueOnFailure: false}"))
	b.want(t, false, "A x failed, B skipped, c x passed")
	newBench("A fails", "B").lane("x", 1).want(t, false, "A x failed, B x passed")
}

func TestWebAndPhoneFlowsGoToTheirOwnLanes(t *testing.T) {
	newBench("A", "a slow", "web1", "web2").lane("x", 1).lane("browser", 1).want(t, true, "A x passed, web1 browser passed, web2 browser passed, a x passed")
	newBench("a", "web").lane("x", 0).lane("browser", 1).want(t, false, "x is gone, a skipped, web browser passed")
}

func TestAnInterruptedRunStillReportsEveryFlow(t *testing.T) {
	b := newBench("a interrupts", "b").lane("x", 1)
	b.Retries = 1
	b.want(t, false, "a x failed, b skipped")
}

func TestShardsShareEveryFlowExactlyOnce(t *testing.T) {
	var shares []string
	for index := range 3 {
		plan := newBench("A", "B", "c", "d", "e", "f", "g").plan
		plan.Shard(index+1, 3)
		var names string
		for _, entry := range plan.Entries {
			names += entry.Flow.Name()
		}
		shares = append(shares, names)
	}
	if want := []string{"ABdg", "e", "cf"}; !slices.Equal(shares, want) {
		t.Errorf("got %v, want %v", shares, want)
	}
}

func TestADeviceThatIsStillOpeningDoesNotHoldUpAFinishedRun(t *testing.T) {
	b := newBench("a", "b").lane("x", 1)
	b.Lanes = append(b.Lanes, &Lane{Open: func(ctx context.Context) (device.Device, error) {
		select {
		case <-ctx.Done():
		case <-time.After(5 * time.Minute):
		}
		return nil, errors.New("the grid is full")
	}})
	if b.want(t, true, "a x passed, b x passed"); b.took != 2*time.Second+openGrace {
		t.Errorf("it took %s", b.took)
	}
}

func TestALaneThatWaitedStartsNoFlowAfterAnInterruption(t *testing.T) {
	newBench("A interrupts", "b", "c").lane("x", 1).lane("y", 1).want(t, false, "A x failed, b skipped, c skipped")
}
