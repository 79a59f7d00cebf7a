package cli

import (
	"cmp"
	"fmt"
	"runtime/debug"
)

// stamp names the commit. The Makefile sets it, because Go's own stamp can be switched off.
var stamp string

type versionCommand struct{}

func (versionCommand) Run(p Process) error {
	_, err := fmt.Fprintln(p.Stdout, "belfry", version())
	return err
}

func version() string {
	info, _ := debug.ReadBuildInfo()
	return cmp.Or(stamp, info.Main.Version)
}
