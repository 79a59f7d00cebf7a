package config

import (
	"cmp"
	"runtime/debug"
)

// stamp names the commit. The Makefile sets it, because Go's own stamp can be switched off.
var stamp string

// Version names the commit that this binary was built from.
func Version() string {
	info, _ := debug.ReadBuildInfo()
	return cmp.Or(stamp, info.Main.Version)
}
