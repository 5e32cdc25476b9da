package engine

import (
	"errors"
	"fmt"
	"math"
	"time"

	"maestro-tools/analysis/flow"
	"maestro-tools/engine/screen"
	"maestro-tools/runtime/device"
)

func (r *run) setLocation(a *flow.SetLocationArgs) error {
	latitude, err := eval(r, a.Latitude)
	if err != nil {
		return err
	}
	longitude, err := eval(r, a.Longitude)
	if err != nil {
		return err
	}
	return r.moveTo(flow.Place{Latitude: latitude, Longitude: longitude}, screen.Usual)
}

func (r *run) moveTo(p flow.Place, rest screen.Budget) error {
	if math.Abs(p.Latitude) > 90 || math.Abs(p.Longitude) > 180 {
		return fmt.Errorf("%g,%g is not on the globe: a latitude is within ±90 and a longitude within ±180", p.Latitude, p.Longitude)
	}
	return r.screen.Do(r.ctx, screen.SetLocation{Latitude: p.Latitude, Longitude: p.Longitude}, rest)
}

func (r *run) travel(a *flow.TravelArgs) error {
	speed := a.Speed.Or(defaultTravelSpeed)
	if speed <= 0 {
		return errors.New("`speed` must be more than 0")
	}
	for i, point := range a.Points {
		if i > 0 {
			if err := r.travelLeg(a.Points[i-1].Value, point.Value, speed); err != nil {
				return err
			}
		}
		// The app is on the move, so only the arrival leaves a boundary.
		rest := screen.Within(0)
		if i == len(a.Points)-1 {
			rest = screen.Usual
		}
		if err := r.moveTo(point.Value, rest); err != nil {
			return err
		}
	}
	return nil
}

// travelLeg takes the leg's whole time, and leaves its last step to the caller.
func (r *run) travelLeg(from, to flow.Place, speed float64) error {
	began, seconds := time.Now(), min(metres(from, to)/speed, math.MaxInt32)
	for step := 1; step <= travelSteps; step++ {
		share := float64(step) / travelSteps
		if err := device.Sleep(r.ctx, time.Duration(share*seconds*float64(time.Second))-time.Since(began)); err != nil {
			return err
		}
		if step == travelSteps {
			break
		}
		between := func(a, b float64) float64 { return a*(1-share) + b*share }
		if err := r.moveTo(flow.Place{Latitude: between(from.Latitude, to.Latitude), Longitude: between(from.Longitude, to.Longitude)}, screen.Within(0)); err != nil {
			return err
		}
	}
	return nil
}

// metres is the great-circle distance.
func metres(a, b flow.Place) float64 {
	const earthRadius, radian = 6_371_000, math.Pi / 180
	haversine := func(degrees float64) float64 { return (1 - math.Cos(degrees*radian)) / 2 }
	h := haversine(b.Latitude-a.Latitude) + math.Cos(a.Latitude*radian)*math.Cos(b.Latitude*radian)*haversine(b.Longitude-a.Longitude)
	return 2 * earthRadius * math.Asin(math.Sqrt(min(max(h, 0), 1)))
}

func (r *run) setOrientation(a *flow.SetOrientationArgs) error {
	orientation, err := eval(r, a.Orientation)
	if err != nil {
		return err
	}
	return r.do(screen.SetOrientation(orientation))
}

func (r *run) setAirplaneMode(a *flow.SwitchArgs) error {
	return r.do(screen.SetAirplaneMode(a.On()))
}

func (r *run) toggleAirplaneMode(*flow.NoArgs) error {
	on, err := r.screen.AirplaneMode(r.ctx)
	if err != nil {
		return err
	}
	return r.do(screen.SetAirplaneMode(!on))
}

func (r *run) setDarkMode(a *flow.SwitchArgs) error { return r.do(screen.SetDarkMode(a.On())) }

func (r *run) toggleDarkMode(*flow.NoArgs) error {
	on, err := r.screen.DarkMode(r.ctx)
	if err != nil {
		return err
	}
	return r.do(screen.SetDarkMode(!on))
}

func assertTheme(wanted bool) func(*run, *flow.NoArgs) error {
	return func(r *run, _ *flow.NoArgs) error {
		dark, err := r.screen.DarkMode(r.ctx)
		if err != nil || dark == wanted {
			return err
		}
		return screen.Failf("the system is in %s mode", map[bool]string{true: "dark", false: "light"}[dark])
	}
}

func (r *run) addMedia(a *flow.AddMediaArgs) error {
	var files []string
	for _, file := range a.Files {
		if file != nil {
			files = append(files, file.Path)
		}
	}
	return r.do(screen.AddMedia(files))
}
