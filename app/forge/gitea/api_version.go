package gitea

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"belfry/app/forge/rest"
)

// version is a Gitea's, such as 1.25.5, or a Forgejo's, such as 16.0.7+gitea-1.22.0.
type version struct {
	Text string `json:"version"`
}

func (v version) isForgejo() bool { return strings.Contains(v.Text, "+gitea-") }

func (v version) isAtLeast(major, minor int) bool {
	var numbers []int
	for part := range strings.SplitSeq(v.Text, ".") {
		number, _ := strconv.Atoi(part) // A development build may have no number, and counts as old.
		numbers = append(numbers, number)
	}
	return slices.Compare(numbers, []int{major, minor}) >= 0
}

// readVersion costs no request once Token has been called.
func (a *API) readVersion(ctx context.Context) (_ version, err error) {
	if a.version.Text == "" {
		a.version, err = rest.Get[version](ctx, a.client, "/version")
	}
	return a.version, err
}
