package db

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"belfry/app/filter"
	"belfry/app/model"
)

// The names are few, so that filters often match, and hold what is special to GLOB, LIKE, globs and letter case.
var (
	sampleWords    = []string{"rate", "Limits", "größe", "KELVIN", "\u212Aelvin", "ſtart", "start", "50%", "a_b", "a*b", "[x]", "it's", `back\slash`, "修复", "#1", "#10", "!1"}
	sampleLabels   = []string{"bug", "Bug Fix", "needs review", "ÜBER", "a*", "area/[x]", "c,d"}
	sampleBases    = []string{"", "main", "Main", "release/1.0", "release/1.0/fix"}
	samplePaths    = []string{"README.md", "billing/tax.go", "billing/eu/vat.go", "Billing/old.md", "web/[id]/page.tsx", "docs/billing", "a b/ü.go"}
	sampleTeams    = []string{"", "", "infra", "Web"}
	sampleEvents   = []model.EventKind{model.PullOpened, model.CommentCreated, model.ReviewRequested, model.CheckFailed}
	valuesToSearch = map[filter.Key][]string{
		filter.Words:  append([]string{"RATE", "GRÖẞE", "kelvin", "START", "a", "%", "_", "*", "rate limits", "1"}, sampleWords...),
		filter.Repo:   {"acme/api", "ACME/*", "api", "*", "acme/**", "acme@corp/*", "tools/cli", "c?i", "other/api"},
		filter.Org:    {"acme", "Acme@corp", "acme/tools", "o*", "api"},
		filter.Forge:  {"local", "corp", "GitLab", "github"},
		filter.Author: {"bob", "@me", "ALICE", "renovate", "renovate[bot]", "ci", "nobody"},
		filter.Actor:  {"bob", "@me", "ALICE", "renovate", "renovate[bot]", "ci", "nobody"},
		filter.Label:  append([]string{"BUG", "über", "fix", "a", "*", "_ug"}, sampleLabels...),
		filter.Path:   {"billing", "billing/*", "billing/**", "Billing/", "*.go", "/*.md", "**", "web/[id]", "web/i", "a b/?.go", "docs/billing", "**/eu/*"},
		filter.Base:   {"main", "Main", "*", "**", "release/*", "release/**", "m?in"},
		filter.Team:   {"infra", "web", "acme/infra", "other/web"},
		filter.Is:     filter.Is.Choices(),
		filter.Reason: filter.Reason.Choices(),
		filter.Event:  model.Map(sampleEvents, func(kind model.EventKind) string { return string(kind) }),
	}
)

// Bob is an administrator, and so may read everything.
const sampleWorld = `
INSERT INTO users (id, login, email, timezone, is_admin, created_at) VALUES (1, 'bob', '', '', 1, 1);
INSERT INTO connections (id, name, kind, url, secret, created_at) VALUES (1, 'Corp', 'gitlab', '', x'', 1);
INSERT INTO people (id, connection_id, forge_id, login, is_bot, user_id) VALUES
    (1, NULL, 0, 'bob', 0, 1), (2, 1, 2, 'robert', 0, 1), (3, 1, 3, 'Alice', 0, NULL), (4, 1, 4, 'Renovate[bot]', 1, NULL), (5, 1, 5, 'ci', 1, NULL);
INSERT INTO orgs (id, forge_id, name, slug) VALUES (1, 0, 'acme', 'acme');
INSERT INTO repos (id, org_id, connection_id, forge_id, slug, full_name, is_private, public_kinds, forge_url) VALUES
    (1, 1, NULL, 0, 'acme/api', 'acme/api', 0, 7, ''), (2, 1, 1, 2, 'Acme@Corp/tools~cli', 'Acme/tools/cli', 0, 7, ''), (3, 1, 1, 3, 'other@Corp/api', 'other/api', 0, 7, '');`

func oneOf[T any](r *rand.Rand, items []T) T { return items[r.IntN(len(items))] }

func someOf[T any](r *rand.Rand, items []T) []T {
	return slices.DeleteFunc(slices.Clone(items), func(T) bool { return r.IntN(len(items)) > 1 })
}

// addSampleLine stores a random thread with a few notifications to bob, and gives its line as a subject.
func addSampleLine(t *testing.T, r *rand.Rand, tx *Tx, number int64) filter.Subject {
	ctx := t.Context()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	thread, err := tx.AddThread(ctx, model.Thread{
		Repo: model.Repo{ID: oneOf(r, []model.RepoID{1, 2, 3})}, Kind: oneOf(r, append(model.ThreadKindList, model.Pull, model.Pull, model.Pull, model.Pull)),
		Number: number, Ref: oneOf(r, []string{"#", "!"}) + strconv.FormatInt(number%12, 10), Title: strings.Join(someOf(r, sampleWords), " "), HeadSHA: "head",
		State: oneOf(r, []model.State{model.Open, model.Closed, model.Merged, model.Published}), IsDraft: r.IntN(3) == 0, AuthorID: model.PersonID(r.IntN(6)),
		Labels: model.LabelsOf(someOf(r, sampleLabels)), BaseBranch: oneOf(r, sampleBases), CreatedAt: 1, UpdatedAt: 1,
	})
	must(err)
	thread, err = tx.Thread(ctx, thread.ID)
	must(err)
	if read := thread; thread.Kind == model.Pull && r.IntN(4) > 0 {
		read.HeadSHA = oneOf(r, []string{"head", "former"})
		must(tx.SavePaths(ctx, read, model.PathsOf(someOf(r, samplePaths), r.IntN(5) == 0)))
		must(tx.AnnounceCheck(ctx, thread.ID, oneOf(r, []string{"head", "former"}), 1, "test"))
	}
	facts, err := tx.Facts(ctx, thread)
	must(err)
	line, isUnreadByBots, isAddressedByBots := filter.Subject{Facts: facts, Reader: 1}, true, true
	for range 1 + r.IntN(3) {
		event := model.Event{Kind: oneOf(r, sampleEvents), Thread: thread, IsEcho: true}
		event.Actor, err = tx.Person(ctx, model.PersonID(r.IntN(6)))
		must(err)
		event.ID, err = tx.InsertEvent(ctx, InsertEventParams{ThreadID: thread.ID, Kind: event.Kind, ActorID: event.Actor.ID, HappenedAt: 1, CreatedAt: 1})
		must(err)
		to := model.Recipient{UserID: 1, Reason: oneOf(r, model.AllReasons), Team: oneOf(r, sampleTeams), IsAddressed: r.IntN(4) == 0}
		if to.Reason >= model.ReasonParticipating { // Nothing has named bob, so nothing has named his team.
			to.Team = ""
		}
		must(tx.Notify(ctx, event, []model.Recipient{to}))
		latest := facts.OfEvent(event)
		isUnreadByBots, isAddressedByBots = isUnreadByBots && latest.IsBot, isAddressedByBots && (latest.IsBot || !to.IsAddressed)
		line.Event, line.Actor, line.IsBot, line.IsUnread = latest.Event, latest.Actor, isUnreadByBots && isAddressedByBots, true
		line.Reasons, line.Teams = line.Reasons|model.Reasons(to.Reason), append(line.Teams, latest.For(to).Teams...)
		if r.IntN(3) == 0 {
			must(tx.ReadNotificationsBefore(ctx, thread.ID, 1, math.MaxInt64))
			must(tx.ReadLineIfAllRead(ctx, thread.ID, 1))
			line.IsBot, line.IsUnread, isUnreadByBots = latest.IsBot && isAddressedByBots, false, true
		}
	}
	return line
}

func randomFilter(r *rand.Rand) string {
	terms := make([]string, 1+r.IntN(3))
	for i := range terms {
		key := oneOf(r, append([]filter.Key{filter.Words, filter.Is}, filter.Keys...))
		terms[i] = oneOf(r, []string{"", "", "-"}) + strings.TrimPrefix(string(key)+":", ":") + filter.Quote(oneOf(r, valuesToSearch[key]))
		if r.IntN(3) == 0 {
			terms[i] += "," + filter.Quote(oneOf(r, valuesToSearch[key]))
		}
	}
	return strings.Join(terms, " ")
}

// wantLines searches in each way that a large inbox can be searched.
func wantLines(t *testing.T, d *DB, text string, want []model.ThreadID) {
	t.Helper()
	ctx, large := t.Context(), inboxSize{lines: 10_000}
	plain := InboxView{InboxFilter: model.InboxFilter{Query: text, Through: math.MaxInt64}, UserID: 1}.search()
	check := func(way string, lines []model.InboxLine, err error) {
		t.Helper()
		if got := model.Map(lines, func(l model.InboxLine) model.ThreadID { return l.Event.Thread.ID }); err != nil || !slices.Equal(got, want) {
			t.Fatalf("%s, %s: SQL lists %v, and memory %v (%v)", text, way, got, want, err)
		}
	}
	lines, err := d.inboxLines(ctx, plain, model.MaxPageSize, nil)
	check("at once", lines, err)
	whole := plain
	whole.Through = 0
	tallies, err := d.tallies(ctx, whole)
	if err != nil || model.CountLines(tallies) != len(want) {
		t.Fatalf("%s: SQL counts %d, and memory %d (%v)", text, model.CountLines(tallies), len(want), err)
	}
	if len(plain.ofLine) == 0 {
		return
	}

	lines, err = d.firstLinesInSteps(ctx, plain, large, model.MaxPageSize)
	check("in steps", lines, err)
	if lines, err = d.firstLinesInSteps(ctx, plain, large, 3); len(lines) == 3 && len(want) > 3 {
		rest := plain
		rest.Through = lines[2].Position - 1
		older, restErr := d.firstLinesInSteps(ctx, rest, inboxSize{}, model.MaxPageSize)
		lines, err = append(lines, older...), errors.Join(err, restErr)
	}
	check("a short page, and the rest without a sieve", lines, err)
	sieved := plain
	if sieved.sieved, err = d.sieve(ctx, 1, plain.ofLine, large, mostSievedAtOnce); err != nil || (sieved.sieved != "") != (len(sieves(plain.ofLine, large)) > 0) {
		t.Fatalf("%s was not sieved: %v", text, err)
	}
	lines, err = d.inboxLines(ctx, sieved, model.MaxPageSize, nil)
	check("sieved", lines, err)

	// The second sieve holds only half of the threads, so that what matches more is counted by what it leaves out.
	for _, size := range []inboxSize{large, {lines: 300}} {
		if bySieve, err := d.talliesBySieve(ctx, whole, size); err != nil || !slices.Equal(bySieve, tallies) {
			t.Fatalf("%s: a sieve counts %v, and no sieve %v (%v)", text, bySieve, tallies, err)
		}
	}
}

func TestSQLAndMemoryGiveTheSameAnswers(t *testing.T) {
	t.Parallel()
	d := openTemporary(t)
	if _, err := d.writer.Exec(sampleWorld); err != nil {
		t.Fatal(err)
	}
	tx, random := &Tx{Queries: New(d.writer)}, rand.New(rand.NewPCG(1, 2))
	var lines []filter.Subject
	for number := range int64(150) {
		lines = append(lines, addSampleLine(t, random, tx, number+1))
	}
	slices.Reverse(lines)

	const tries = 400
	texts := []string{"is:bot", "-is:bot", "-actor:ci -is:draft -label:bug", "actor:@me,ci", "event:check:failed", "team:infra", "-team:infra", "-path:billing"}
	for len(texts) < tries {
		texts = append(texts, randomFilter(random))
	}
	divided := 0
	for _, text := range texts {
		terms, err := filter.Parse("filter", text)
		if err != nil {
			t.Fatal(err)
		}
		var want []model.ThreadID
		for _, line := range lines {
			if terms.Shows(line) {
				want = append(want, line.Thread.ID)
			}
		}
		wantLines(t, d, text, want)
		if len(want) > 0 && len(want) < len(lines) {
			divided++
		}
	}
	if divided < tries/2 {
		t.Errorf("only %d of %d filters matched some lines and not others", divided, tries)
	}
}

func TestALargeInboxGivesTheSameLinesWhicheverWayItIsSearched(t *testing.T) {
	t.Parallel()
	d := filledInbox(t, fmt.Sprintf(fillInbox, 3000)+"UPDATE threads SET labels = iif(id % 2, 'odd', iif(id % 100, '', 'round'))")
	for query, want := range map[string]struct {
		first, step, count int
		isSieved           bool
	}{
		"label:round": {3000, 100, 30, true},
		"sample":      {3000, 1, 3000, false}, // The newest positions fill a page.
		"label:odd":   {2999, 2, 1500, false}, // They do not.
		"-label:odd":  {3000, 2, 1500, false},
	} {
		view := InboxView{InboxFilter: model.InboxFilter{Query: query}, UserID: 1}
		size, err := d.sizeOf(t.Context(), view.search())
		if err != nil || !size.isLarge() {
			t.Fatalf("%s: got %+v, %v", query, size, err)
		}
		if sieved, err := d.sieve(t.Context(), 1, view.search().ofLine, size, mostSievedAtOnce); err != nil || (sieved != "") != want.isSieved {
			t.Errorf("%s: got %q, %v", query, sieved, err)
		}
		if tallies, err := d.InboxTallies(t.Context(), view); err != nil || model.CountLines(tallies) != want.count {
			t.Errorf("%s: counted %d, %v", query, model.CountLines(tallies), err)
		}
		seen := 0
		for paging := (model.Paging{Before: math.MaxInt64, Limit: 50}); paging.Before != 0; {
			page, err := d.InboxLines(t.Context(), view, paging)
			if err != nil {
				t.Fatal(err)
			}
			for _, line := range page.Items {
				if got := int(line.Event.Thread.ID); got != want.first-seen*want.step {
					t.Fatalf("%s: line %d is of thread %d", query, seen, got)
				}
				seen++
			}
			paging.Before = page.Next
		}
		if seen != want.count {
			t.Errorf("%s: %d lines", query, seen)
		}
	}
}
