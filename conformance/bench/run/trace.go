package main

import (
	"fmt"
	"os/exec"
)

// tracing is maestro-run with a value of --trace.
func tracing(mode string) tool {
	command := func(j job) (*exec.Cmd, error) {
		cmd, err := maestroRun.command(j)
		cmd.Args = append(cmd.Args, "--trace", mode)
		return cmd, err
	}
	return tool{"--trace " + mode, command, maestroRun.read}
}

func printTraceCosts(all []measured) {
	fmt.Print("| Flow | Mode | Wall time | ÷ off | Captures |\n|---|---|--:|--:|--:|\n")
	for _, m := range all {
		for _, s := range m.samples {
			fmt.Printf("| %s | `%s` | %.2f s | %.2f× | %d |\n", m.title(), s.tool, s.wall.Seconds(), s.wall.Seconds()/m.samples[0].wall.Seconds(), s.captures)
		}
	}
}
