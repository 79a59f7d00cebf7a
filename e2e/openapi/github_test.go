//go:build e2e

package openapi

import (
	"maps"
	"slices"
	"testing"
)

func TestGitHubStandInAndRequestsFitTheDescription(t *testing.T) {
	exchanges := slices.Concat(record(t, "a team", teamStory))
	for _, name := range []string{dotCom, enterprise} {
		d := load(t, name)
		faults, ops := map[string]bool{}, map[string]bool{}
		for _, e := range exchanges {
			op, found := d.faults(e)
			ops[op] = true
			for _, f := range found {
				faults[f] = true
			}
		}
		for _, f := range slices.Sorted(maps.Keys(faults)) {
			t.Error(name, f)
		}
		t.Logf("%q", slices.Sorted(maps.Keys(ops)))
	}
}
