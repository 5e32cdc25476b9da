package android

import (
	"context"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"maestro-tools/runtime/device"
)

const (
	mainAction = "android.intent.action.MAIN"
	launcher   = "android.intent.category.LAUNCHER"
	tvLauncher = "android.intent.category.LEANBACK_LAUNCHER"
	// launchFlags are NEW_TASK and RESET_TASK_IF_NEEDED, which a launcher sets.
	launchFlags = "0x10200000"

	// From Android 14 on, removing the task of an app that is in sight starts a
	// timer of one second. If the task's activity is still closing by then, Android
	// kills the package's processes by name, a newly started one included, and
	// `am start -W` never returns. So a start waits for the task to go, or for the timer.
	taskTimerLevel = 34
	taskTimer      = 1200 * time.Millisecond
)

// notStarted matches Android's words for an activity that is not there, or is closed to us.
var notStarted = regexp.MustCompile(`Activity not started|does not exist|Permission Denial`)

// removal is the app that was last stopped or cleared, and when its task's timer will have run out.
type removal struct {
	app  string
	over time.Time
}

func removed(app string, apiLevel int) removal {
	if apiLevel < taskTimerLevel {
		return removal{}
	}
	return removal{app, time.Now().Add(taskTimer)}
}

func (p *phone) awaitRemoval(ctx context.Context) error {
	left := time.Until(p.removal.over)
	if left <= 0 {
		return nil
	}
	activity := regexp.MustCompile(`Hist +#\d+: ActivityRecord\{\S+ u\d+ ` + regexp.QuoteMeta(p.removal.app) + `/`)
	_, err := poll(ctx, left, func() (bool, error) {
		dump, err := p.read(ctx, "dumpsys", "activity", "activities")
		if answered(err) {
			return false, nil
		}
		return !activity.MatchString(dump), err
	})
	p.removal = removal{}
	return err
}

func (p *phone) Launch(ctx context.Context, app string, arguments []device.Argument) error {
	category, activity, err := p.entry(ctx, app)
	if err != nil {
		return err
	}
	if err := p.watch(ctx, app); err != nil {
		return err
	}
	start := func(decimal string) error {
		intent := []string{"-a", mainAction, "-c", category, "-f", launchFlags, "-n", activity}
		for _, argument := range arguments {
			kind, value := extra(argument.Value, decimal)
			intent = append(intent, "--e"+kind, argument.Name, value)
		}
		return p.startActivity(ctx, app, intent)
	}
	// Older releases have floats but no doubles, and start nothing when they meet one.
	err = start("d")
	if answered(err) && strings.Contains(err.Error(), "Unknown option: --ed") {
		return start("f")
	}
	return err
}

// startActivity sends an intent and waits for the first frame. If Android has
// killed the process of app in the meantime, it sends the intent once more.
// app is "" where it is not known which one takes the intent.
func (p *phone) startActivity(ctx context.Context, app string, intent []string) error {
	if err := p.awaitRemoval(ctx); err != nil {
		return err
	}
	for range 2 {
		limited, cancel := context.WithTimeout(ctx, limits.start)
		err := p.do(limited, append([]string{"am", "start", "-W"}, intent...)...)
		cancel()
		if ctx.Err() != nil || !errors.Is(err, context.DeadlineExceeded) {
			return refusedStart(err)
		}
		if gone, err := p.vanished(ctx, app); err != nil {
			return err
		} else if !gone {
			return device.Warning("Android did not report a first frame within %s", limits.start)
		}
	}
	return fmt.Errorf("the app %s was started twice, and Android ended it each time; the device log may say why", app)
}

// vanished reports whether an app has no process. If it has crashed, that is the error.
func (p *phone) vanished(ctx context.Context, app string) (bool, error) {
	if app == "" {
		return false, p.probe(ctx)
	}
	if _, err := p.read(ctx, "pidof", app); !answered(err) {
		return false, err
	}
	return true, p.newCrash(ctx)
}

func refusedStart(err error) error {
	if answered(err) && notStarted.MatchString(err.Error()) {
		return device.Refused("%v", err)
	}
	return err
}

// entry finds the activity that a launcher would start: the first, if there are several.
func (p *phone) entry(ctx context.Context, app string) (category, activity string, err error) {
	if err := checkPackage(app); err != nil {
		return "", "", err
	}
	for _, category := range []string{launcher, tvLauncher} {
		output, err := p.read(ctx, "cmd", "package", "query-activities", "--brief", "-a", mainAction, "-c", category, app)
		if err != nil {
			return "", "", err
		}
		for field := range strings.FieldsSeq(output) {
			if strings.HasPrefix(field, app+"/") {
				return category, field, nil
			}
		}
	}
	installed, err := p.installed(ctx, app)
	switch {
	case err != nil:
		return "", "", err
	case installed:
		return "", "", device.Refused("the app %s has no launcher activity; open it with openLink", app)
	}
	return "", "", notInstalled(app)
}

// extra returns the letter that `am` has for a value's type, and its text.
func extra(value any, decimal string) (kind, text string) {
	switch value := value.(type) {
	case bool:
		return "z", strconv.FormatBool(value)
	case float64:
		return decimal, strconv.FormatFloat(value, 'g', -1, 64)
	case int64:
		if value < math.MinInt32 || value > math.MaxInt32 {
			return "l", strconv.FormatInt(value, 10)
		}
		return "i", strconv.FormatInt(value, 10)
	}
	return "s", fmt.Sprint(value)
}
