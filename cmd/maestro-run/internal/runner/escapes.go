//go:build !windows

package runner

import "os"

func enableEscapes(*os.File) bool { return true }
