//go:build e2e

package relay

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"

	"belfry/app/apptest/forgetest"
	"belfry/app/model"
	"belfry/e2e/rig"
)

func TestARepositorysRelayGetsExactlyItsOwnCases(t *testing.T) {
	onEachForge(t, func(t *testing.T, kind model.ForgeKind) {
		wantEachToGetItsOwn(t, kind, ownCases(t, kind), acmeAPI, acmeWeb)
	})
}

// The samples have repositories that share a name, and some that change theirs. A relay follows the id.
func TestARepositorysRelayGetsExactlyItsSamples(t *testing.T) {
	for kind, repos := range map[model.ForgeKind][]repository{
		model.GitHub: {{186853002, "Codertocat", "Hello-World", 21031067}, {186853261, "Octocoders", "Hello-World", 38302899}, {17273051, "octo-org", "octo-repo", 6811672}},
		model.GitLab: {{4861503, "gitlab-org", "hello-world", 1}, {1, "gitlab-org", "gitlab-test", 1}, {44067058, "sample.owner", "meet", 2}},
	} {
		t.Run(string(kind), func(t *testing.T) { wantEachToGetItsOwn(t, kind, samplesOf(t, kind), repos...) })
	}
}

func wantEachToGetItsOwn(t *testing.T, kind model.ForgeKind, sent []forgetest.Sample, repos ...repository) {
	t.Helper()
	s, receiver := startWithReceiver(t, kind)
	path := func(repo repository) string { return fmt.Sprintf("/api/repos/%s@corp/%s", repo.owner, repo.name) }
	relays := model.Map(repos, func(repo repository) hook {
		s.send(signed("the push that gives the name its id", pushTo(kind, repo)))
		return s.addRelay(path(repo), receiver.URL+path(repo), everything[kind]...)
	})
	// A relay for all, since Belfry refuses what it cannot read and no relay wants.
	s.addRelay(wholeConnection, receiver.URL, everything[kind]...)
	s.send(sent...)
	for i, repo := range repos {
		own := slices.DeleteFunc(slices.Clone(sent), func(webhook forgetest.Sample) bool { return repositoryID(t, webhook) != repo.id })
		if len(own) == 0 {
			t.Fatalf("nothing was sent about %+v", repo)
		}
		wantRelayed(t, relays[i], receiver, path(repo), own)
		t.Logf("%s/%s got its %d of %d", repo.owner, repo.name, len(own), len(sent))
	}
}

func repositoryID(t *testing.T, webhook forgetest.Sample) int64 {
	t.Helper()
	var payload struct{ Repository, Project struct{ ID int64 } }
	rig.Must(t, json.Unmarshal(webhook.Body, &payload))
	if webhook.Header.Get("X-Gitlab-Event") != "" {
		return payload.Project.ID
	}
	return payload.Repository.ID
}
