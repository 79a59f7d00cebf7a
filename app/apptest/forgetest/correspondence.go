package forgetest

import (
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"belfry/app/forge"
	"belfry/app/forge/rest"
	"belfry/app/model"
)

// Correspondence is the scene for the tests of a forge.Correspondent, without a Belfry. In acme's public repository api,
// alice has opened a pull request and asked bob, a member, for a review. The clock stands at Hour(9).
type Correspondence struct {
	Forge *Forge
	Repo  *Repo
	Pull  *Thread

	t    *testing.T
	open func(url, token string, me forge.Person) forge.Correspondent
}

// NewCorrespondence takes the NewCorrespondent of that kind of forge.
func NewCorrespondence(t *testing.T, kind model.ForgeKind, open func(url, token string, me forge.Person) forge.Correspondent) Correspondence {
	c := Correspondence{t: t, open: open, Forge: New(t, kind, func() time.Time { return Hour(9).UTC() })}
	c.Repo = c.Forge.Org("acme", "alice").Repo("api", false)
	c.Repo.Grant(Member, "bob")
	c.Pull = c.Repo.OpenPull("alice", "Add rate limits", "").Ask("alice", "bob")
	return c
}

// Reader is someone who has read a thread with their own token, and may now reply to it.
type Reader struct {
	forge.Correspondent
	Token  *OwnToken
	Repo   forge.Repo
	Thread forge.Thread // as it was when they read it

	t      *testing.T
	actual *Thread
}

// As has someone read the pull request with a token of these scopes, or else with Forge.Scopes.
func (c Correspondence) As(login string, scopes ...string) Reader {
	c.t.Helper()
	return c.Reading(c.Pull, login, scopes...)
}

// Reading is As for any thread.
func (c Correspondence) Reading(thread *Thread, login string, scopes ...string) Reader {
	c.t.Helper()
	r := Reader{t: c.t, actual: thread, Token: c.Forge.Account(login).Token(scopes...)}
	r.Correspondent = c.open(c.Forge.URL, r.Token.Secret, forge.Person{ID: c.Forge.ID(login), Login: login})
	r.Thread = forge.Thread{Kind: map[bool]model.ThreadKind{true: model.Pull, false: model.Issue}[thread.isPull], Number: thread.Number}
	var err error
	if r.Repo, err = r.Correspondent.Repo(c.t.Context(), c.Repo.ID); err != nil {
		c.t.Fatal(err)
	}
	listed := r.Listed()
	r.Thread = listed[len(listed)-1].Thread
	return r
}

// Send posts a comment or, with a verdict, a review.
func (r Reader) Send(verdict model.Verdict, body string) (forge.Change, error) {
	if verdict == "" {
		return r.Comment(r.t.Context(), r.Repo, r.Thread, body)
	}
	return r.Review(r.t.Context(), r.Repo, r.Thread, verdict, body)
}

// Listed is the thread's whole history.
func (r Reader) Listed() []forge.Change {
	r.t.Helper()
	changes, err := r.History(r.t.Context(), forge.Notification{Repo: r.Repo, Thread: r.Thread}, 0)
	if err != nil {
		r.t.Fatal(err)
	}
	return changes
}

// WantSent sends a reply. The forge must then have it once, and its history must list it as the change that was given.
func (r Reader) WantSent(verdict model.Verdict, body string) {
	r.t.Helper()
	want := Post{Author: r.Token.owner.login, Verdict: verdict, Body: body}
	if verdict != "" {
		want.SHA = r.Thread.HeadSHA
	}
	before := r.actual.Posts()
	got, err := r.Send(verdict, body)
	if after := r.actual.Posts(); err != nil || !slices.Equal(after, append(before, want)) {
		r.t.Fatalf("sending %+v gave %v, and left %+v", want, err, after)
	}
	notes := filter(r.Listed(), func(c forge.Change) bool { return c.Action == forge.Commented || c.Action == forge.Reviewed })
	listed := notes[len(notes)-1]
	listed.Thread, listed.HasSequel, listed.Note.Writing = r.Thread, false, forge.Writing{}
	if verdict != "" && !r.ReviewTakesText() {
		listed.Note.ID, listed.AwaitsID = 0, true
	}
	if !reflect.DeepEqual(got, listed) {
		r.t.Errorf("\n   got %+v\nlisted %+v", got, listed)
	}
}

// WantRefused sends a reply, which must surely fail for a reason with these words, and leave nothing on the forge.
func (r Reader) WantRefused(verdict model.Verdict, body string, fault rest.Fault, words string) {
	r.t.Helper()
	before := r.actual.Posts()
	_, err := r.Send(verdict, body)
	if _, reason := rest.Refusal(err); !rest.Is(err, fault) || rest.IsInDoubt(err) || !strings.Contains(reason, words) {
		r.t.Errorf("%s %q gave %v, in doubt: %t; want the fault %d and %q", verdict, body, err, rest.IsInDoubt(err), fault, words)
	}
	if after := r.actual.Posts(); !slices.Equal(after, before) {
		r.t.Errorf("%s %q left %+v", verdict, body, after)
	}
}
