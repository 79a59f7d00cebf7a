package cli

import (
	"fmt"

	"belfry/app/config"
)

type versionCommand struct{}

func (versionCommand) Run(p Process) error {
	_, err := fmt.Fprintln(p.Stdout, "belfry", config.Version())
	return err
}
