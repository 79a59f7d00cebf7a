package gitea

import (
	"cmp"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"belfry/app/forge"
	"belfry/app/model"
)

// status is a commit status. The forge keeps the latest of each context, which for a job of Actions
// names its workflow and event too: "CI / test (push)". Its id cannot order results, because a
// webhook and the API number them differently.
type status struct {
	Context     string     `json:"context"`
	HookState   string     `json:"state"`
	ListedState string     `json:"status"`
	Description string     `json:"description"`
	TargetURL   string     `json:"target_url"`
	CreatedAt   forge.Time `json:"created_at"`
}

var statusStates = map[string]model.CheckState{
	"pending": model.CheckPending, "success": model.CheckSuccess, "failure": model.CheckFailure, "error": model.CheckError,
	"warning": model.CheckNeutral, "skipped": model.CheckSkipped,
}

var jobAddress = regexp.MustCompile(`/actions/runs/(\d+)/jobs/\d+`)

// runNumber is that of the run of Actions whose job set the status, or zero.
func (s status) runNumber() int64 {
	match := jobAddress.FindStringSubmatch(s.TargetURL)
	if match == nil {
		return 0
	}
	number, _ := strconv.ParseInt(match[1], 10, 32)
	return number
}

func (s status) state() model.CheckState {
	state := cmp.Or(statusStates[cmp.Or(s.HookState, s.ListedState)], model.CheckNeutral)
	if s.runNumber() == 0 {
		return state
	}
	// Actions reports a cancelled job as a failure, and its older versions a skipped one as a success.
	switch description := strings.ToLower(s.Description); {
	case state == model.CheckFailure && strings.Contains(description, "cancel"):
		return model.CheckCancelled
	case state == model.CheckSuccess && strings.Contains(description, "skipped"):
		return model.CheckSkipped
	default:
		return state
	}
}

// link is the address of its log. The API gives that of a job of Actions without the host.
func (s status) link(repo forge.Repo) string {
	page, err := url.Parse(repo.URL)
	if err != nil || !strings.HasPrefix(s.TargetURL, "/") {
		return s.TargetURL
	}
	return page.Scheme + "://" + page.Host + s.TargetURL
}

func (s status) change(repo forge.Repo, sha string) forge.Change {
	check := forge.Check{Name: cmp.Or(s.Context, "default"), SHA: sha, State: s.state(), URL: s.link(repo)}
	return forge.Change{Action: forge.Checked, Repo: repo, Check: check, At: s.CreatedAt.Time}
}

// translateStatus reads an event that only Gitea sends. It does not say which branches have the commit.
func translateStatus(payload []byte) (string, []forge.Change, error) {
	var h struct {
		status
		SHA        string     `json:"sha"`
		Repository repository `json:"repository"`
		Sender     user       `json:"sender"`
	}
	if err := forge.Decode(payload, &h); err != nil {
		return "", nil, err
	}
	change := h.change(h.Repository.repo(), h.SHA)
	change.Actor = h.Sender.person()
	return "", []forge.Change{change}, nil
}
