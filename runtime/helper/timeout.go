package helper

import (
	"fmt"
	"os"
	"strconv"
	"time"
)

// StartTimeoutVariable is Maestro's name for the time that a helper gets to start.
const StartTimeoutVariable = "MAESTRO_DRIVER_STARTUP_TIMEOUT"

// StartTimeout is the time that the environment asks for, or else the usual one.
func StartTimeout(usual time.Duration) (time.Duration, error) {
	text := os.Getenv(StartTimeoutVariable)
	if text == "" {
		return usual, nil
	}
	milliseconds, err := strconv.ParseInt(text, 10, 32)
	if err != nil || milliseconds <= 0 {
		return 0, fmt.Errorf("%s is %q; it takes a number of milliseconds, such as 180000", StartTimeoutVariable, text)
	}
	return time.Duration(milliseconds) * time.Millisecond, nil
}
