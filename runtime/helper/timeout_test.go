package helper

import (
	"testing"
	"time"
)

func TestStartTimeout(t *testing.T) {
	for text, want := range map[string]time.Duration{"": time.Minute, "180000": 3 * time.Minute, "3m": 0, "-1": 0} {
		t.Setenv(StartTimeoutVariable, text)
		if got, err := StartTimeout(time.Minute); got != want || (err != nil) != (want == 0) {
			t.Errorf("%q gives %v, %v", text, got, err)
		}
	}
}
