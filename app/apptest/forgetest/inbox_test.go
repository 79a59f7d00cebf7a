package forgetest

import (
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"testing"
	"time"

	"belfry/app/model"
)

var inboxPaths = map[model.ForgeKind]struct{ list, repo string }{
	model.GitHub: {"/api/v3/notifications?per_page=50", "/api/v3/repos/acme/api"},
	model.Gitea:  {"/api/v1/notifications?limit=50", "/api/v1/repos/acme/api"},
	model.GitLab: {"/api/v4/todos?per_page=50", "/api/v4/projects/acme%2Fapi"},
}

// onEachForge gives a test a private repository that bob may read, and his token.
func onEachForge(t *testing.T, test func(t *testing.T, f *Forge, repo *Repo, token *OwnToken)) {
	for _, kind := range Kinds {
		t.Run(string(kind), func(t *testing.T) {
			f := New(t, kind, func() time.Time { return time.Date(2026, time.March, 2, 9, 0, 0, 0, time.UTC) })
			repo := f.Org("acme", "alice").Repo("api", true)
			repo.Grant(Member, "bob")
			test(t, f, repo, f.Account("bob").Token())
		})
	}
}

func get(t *testing.T, f *Forge, token *OwnToken, path string) (status int, body []byte) {
	req, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, f.URL+path, nil)
	req.Header.Set("Authorization", "Bearer "+token.Secret)
	res, err := http.DefaultClient.Do(req)
	if err != nil {
		t.Error(err)
		return 0, nil
	}
	defer res.Body.Close()
	body, _ = io.ReadAll(res.Body)
	return res.StatusCode, body
}

func TestOwnTokenShowsWhatItsOwnerMayRead(t *testing.T) {
	onEachForge(t, func(t *testing.T, f *Forge, repo *Repo, token *OwnToken) {
		for _, step := range []struct {
			do   func()
			want int
		}{{func() {}, 200}, {func() { repo.Revoke("bob") }, 404}, {repo.MakePublic, 200}, {token.Revoke, 401}} {
			step.do()
			if got, body := get(t, f, token, inboxPaths[f.Kind].repo); got != step.want {
				t.Errorf("got %d %s, want %d", got, body, step.want)
			}
		}
	})
}

func TestMentionNotifiesOnlyReaders(t *testing.T) {
	onEachForge(t, func(t *testing.T, f *Forge, repo *Repo, _ *OwnToken) {
		issue, bob := repo.OpenIssue("alice", "Slow", "For @bob and @carol"), f.Account("bob")
		want := func(a *Account, titles ...string) {
			t.Helper()
			if got := a.Unread(); !slices.Equal(got, titles) {
				t.Errorf("%s has %q unread, want %q", a.login, got, titles)
			}
		}
		want(bob, "Slow")
		want(f.Account("carol"))
		want(f.Account("alice"))
		bob.Read("Slow")
		want(bob)
		issue.Comment("alice", "Again, @bob")
		want(bob, "Slow")
	})
}

func TestInboxHonoursThePageSize(t *testing.T) {
	onEachForge(t, func(t *testing.T, f *Forge, repo *Repo, token *OwnToken) {
		repo.OpenMany("alice", "bob", 5010, time.Second)
		for page, want := range map[string]int{"1": 50, "101": 10, "102": 0} {
			_, body := get(t, f, token, inboxPaths[f.Kind].list+"&page="+page)
			var listed []json.RawMessage
			if err := json.Unmarshal(body, &listed); err != nil || len(listed) != want {
				t.Errorf("page %s has %d, %v; want %d", page, len(listed), err, want)
			}
		}
	})
}

func TestHangingPersonBlocksNobodyElse(t *testing.T) {
	onEachForge(t, func(t *testing.T, f *Forge, _ *Repo, token *OwnToken) {
		hanging, release := f.Account("bob").Hang("")
		bobs := make(chan int)
		go func() {
			status, _ := get(t, f, token, inboxPaths[f.Kind].list)
			bobs <- status
		}()
		<-hanging
		alices, _ := get(t, f, f.Account("alice").Token(), inboxPaths[f.Kind].list)
		release()
		if got := <-bobs; got != 200 || alices != 200 || f.Account("bob").Calls("") != 1 {
			t.Errorf("bob got %d for %q, and alice %d", got, f.Account("bob").Requests(), alices)
		}
	})
}
