package cli

import (
	"fmt"
	"runtime/debug"
)

type versionCommand struct{}

func (versionCommand) Run(p Process) error {
	_, err := fmt.Fprintln(p.Stdout, "belfry", version())
	return err
}

func version() string {
	info, _ := debug.ReadBuildInfo()
	return info.Main.Version
}
