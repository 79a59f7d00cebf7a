package db

import (
	"fmt"
	"math"
	"path/filepath"
	"testing"
	"time"

	"belfry/app/filter"
	"belfry/app/model"
)

// One reader's lines in ten private repositories. The oldest line alone is a
// mention and alone is in its repository, so a filter that scans shows at once.
const fillInbox = `
INSERT INTO users (id, login, email, timezone, is_admin, created_at) VALUES (1, 'bob', '', '', 0, 1);
INSERT INTO people (id, forge_id, login, is_bot, user_id) VALUES (1, 0, 'bob', 0, 1);
INSERT INTO orgs (id, forge_id, name, slug) VALUES (1, 0, 'acme', 'acme');
CREATE TEMP TABLE n AS WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < %d) SELECT i FROM n;
INSERT INTO repos (id, org_id, forge_id, slug, full_name, is_private, public_kinds, forge_url)
SELECT i, 1, 0, 'acme/' || i, 'acme/' || i, 1, 0, '' FROM n WHERE i <= 10;
INSERT INTO grants (repo_id, person_id, permission, kinds, has_confidential) SELECT id, 1, 1, 7, 0 FROM repos;
INSERT INTO threads (id, repo_id, kind, number, ref, title, state, is_draft, is_confidential, head_sha, forge_url, created_at, updated_at)
SELECT i, iif(i = 1, 10, 1 + i %% 9), 1, i, '#' || i, 'A sample issue', 'open', 0, 0, '', '', 1, 1 FROM n;
INSERT INTO events (id, thread_id, kind, details, is_echo, is_internal, happened_at, created_at)
SELECT i, i, 'issue:opened', '{}', 0, 0, 1, 1 FROM n;
INSERT INTO inbox_lines (thread_id, user_id, repo_id, kind, event_id, shown_event_id, position, total, reasons, is_unread, sole_actor_id, needs_row_check)
SELECT id, 1, repo_id, 1, id, id, id << 20, 1, iif(id = 1, 8, 64), id %% 4 > 0, 0, 0 FROM threads;
INSERT INTO notifications (thread_id, user_id, event_id, reason, is_addressed, team, is_read)
SELECT thread_id, 1, event_id, reasons, 0, '', NOT is_unread FROM inbox_lines;`

func BenchmarkInbox(b *testing.B) {
	for _, size := range []int{100, 100_000} {
		ctx, d := b.Context(), filledInbox(b, fmt.Sprintf(fillInbox, size))
		for _, c := range []struct {
			name   string
			filter model.InboxFilter
			before int64
			lines  int
		}{
			{"first page", model.InboxFilter{}, math.MaxInt64, 50},
			{"last page", model.InboxFilter{}, 51 << 20, 50},
			{"unread", model.InboxFilter{Unread: true}, math.MaxInt64, 50},
			{"rare reason", model.InboxFilter{Reason: model.ReasonMentioned}, math.MaxInt64, 1},
			{"rare repository", model.InboxFilter{Repo: "acme/10"}, math.MaxInt64, 1},
			{"muted", model.InboxFilter{Muted: true}, math.MaxInt64, 0},
			{"search", model.InboxFilter{Search: "absent"}, math.MaxInt64, 0},
		} {
			b.Run(fmt.Sprintf("%s/%d", c.name, size), func(b *testing.B) {
				for b.Loop() {
					page, err := d.InboxLines(ctx, InboxView{InboxFilter: c.filter, UserID: 1}, model.Paging{Before: c.before, Limit: 50})
					if err != nil || len(page.Items) != c.lines {
						b.Fatal(len(page.Items), err)
					}
				}
			})
		}
		b.Run(fmt.Sprintf("badge/%d", size), func(b *testing.B) {
			var badges Badges
			for b.Loop() {
				if count, err := badges.Count(ctx, d.Queries, 1, 1); err != nil || count != size*3/4 {
					b.Fatal(count, err)
				}
			}
		})
	}
}

// Alice acts on most threads. The oldest tenth are another's, and a bot and a third person have some throughout.
const addActors = `
INSERT INTO people (id, forge_id, login, is_bot) VALUES (2, 0, 'alice', 0), (3, 0, 'renovate', 1), (4, 0, 'former', 0), (5, 0, 'seldom', 0);
UPDATE events SET actor_id = CASE WHEN id % 2003 = 0 THEN 3 WHEN id < 10000 THEN 4 WHEN id % 60 = 1 THEN 5 ELSE 2 END;
UPDATE threads SET labels = iif(id % 20 = 0, 'bug', ''), title = iif(id <= 50, 'A rare title', title);`

func BenchmarkFilters(b *testing.B) {
	d := filledInbox(b, fmt.Sprintf(fillInbox, 100_000)+addActors)
	for _, c := range []struct {
		query string
		lines int
	}{
		{"", 100_000}, {"is:bot", 49}, {"rare", 50}, {"actor:seldom", 1499}, {"label:bug", 5000}, {"actor:former", 9995},
		{"-actor:alice", 11_543}, {"actor:alice", 88_457}, {"-is:bot", 99_951}, {"-is:bot sample", 99_901},
	} {
		view := InboxView{InboxFilter: model.InboxFilter{Query: c.query}, UserID: 1}
		b.Run("page/"+c.query, func(b *testing.B) {
			for b.Loop() {
				if page, err := d.InboxLines(b.Context(), view, model.Paging{Before: math.MaxInt64, Limit: 50}); err != nil || len(page.Items) != min(c.lines, 50) {
					b.Fatal(len(page.Items), err)
				}
			}
		})
		b.Run("count/"+c.query, func(b *testing.B) {
			for b.Loop() {
				if tallies, err := d.InboxTallies(b.Context(), view); err != nil || model.CountLines(tallies) != c.lines {
					b.Fatal(model.CountLines(tallies), err)
				}
			}
		})
	}
}

func BenchmarkViewsAndSuggestions(b *testing.B) {
	for _, size := range []int{100, 100_000} {
		ctx, d := b.Context(), filledInbox(b, fmt.Sprintf(fillInbox, size))
		b.Run(fmt.Sprintf("20 views/%d", size), func(b *testing.B) {
			view := InboxView{InboxFilter: model.InboxFilter{Box: model.BoxInbox, Unread: true, Unmuted: true}, UserID: 1}
			var filters []filter.Filter
			for i := range 4 {
				for _, text := range []string{"label:bug-%d is:open", "-is:bot sample %d", "path:src/%d", "repo:acme/%d", "author:bob%d"} {
					filters = append(filters, filter.Of(fmt.Sprintf(text, i)))
				}
			}
			for b.Loop() {
				if _, read, err := d.CountByFilter(ctx, view, filters, 501); err != nil || read == 0 {
					b.Fatal(read, err)
				}
			}
		})
		b.Run(fmt.Sprintf("suggestions/%d", size), func(b *testing.B) {
			for b.Loop() {
				if names, err := d.NamesInThreads(ctx, 1, filter.Repo, ""); err != nil || len(names) == 0 {
					b.Fatal(names, err)
				}
			}
		})
	}
}

// Every line has an excerpt, and the newest has thousands of notifications more, all unread, addressed and without prose.
const addExcerpts = `
UPDATE events SET text_kind = 'description';
INSERT INTO excerpts (thread_id, text_kind, text_number, erasures, url, is_internal, passages, edited_at)
SELECT i, 'description', 0, 0, '', 0, json_array(json_object('text', hex(zeroblob(140)))), 1 FROM n;
INSERT INTO events (id, thread_id, kind, details, is_echo, is_internal, happened_at, created_at, text_kind, text_number)
SELECT 100000 + i, 100000, 'comment:created', '{}', 0, 0, 1, 1, 'comment', i FROM n WHERE i <= %d;
INSERT INTO notifications (thread_id, user_id, event_id, reason, is_addressed, team) SELECT thread_id, 1, id, 8, 1, '' FROM events WHERE id > 100000;
UPDATE inbox_lines SET event_id = (SELECT max(id) FROM events), shown_event_id = (SELECT max(id) FROM events) WHERE thread_id = 100000;`

func BenchmarkInboxWithExcerpts(b *testing.B) {
	for _, notifications := range []int{0, 5000} {
		d := filledInbox(b, fmt.Sprintf(fillInbox+addExcerpts, 100_000, notifications))
		b.Run(fmt.Sprintf("a line with %d more", notifications), func(b *testing.B) {
			for b.Loop() {
				page, err := d.InboxLines(b.Context(), InboxView{UserID: 1}, model.Paging{Before: math.MaxInt64, Limit: 50})
				if err != nil || len(page.Items) != 50 || len(page.Items[0].Excerpt.Text) != model.MaxExcerpt {
					b.Fatal(page.Items, err)
				}
			}
		})
	}
}

func filledInbox(b testing.TB, fill string) *DB {
	d, err := Open(b.Context(), Options{Path: filepath.Join(b.TempDir(), "belfry.db"), Clock: time.Now, Throwaway: true})
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { _ = d.Close() })
	if _, err := d.writer.Exec(fill); err != nil {
		b.Fatal(err)
	}
	return d
}
