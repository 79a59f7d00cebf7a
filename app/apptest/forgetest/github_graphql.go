package forgetest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

func (d *Discussion) gitHubURL() string { return fmt.Sprint(d.repo.url(), "/discussions/", d.Number) }

func (d *Discussion) lastEventAt() time.Time { return d.events[len(d.events)-1].at }

func (g gitHub) discussionWebhooks(n discussionNews) []webhook {
	d, e := n.discussion, n.event
	fields := object{"discussion": with(g.comment(d.events[0]), object{
		"number": d.Number, "title": d.title, "state": "open", "html_url": d.gitHubURL(), "updated_at": d.lastEventAt(),
	})}
	if e.kind == opened {
		return []webhook{g.sent("discussion", "created", e.actor, fields)}
	}
	fields["comment"] = with(g.comment(e), object{"html_url": fmt.Sprint(d.gitHubURL(), "#discussioncomment-", e.id)})
	return []webhook{g.sent("discussion_comment", "created", e.actor, fields)}
}

// graphQL does not parse a query. It knows one by the field of the repository that it asks for, and answers with all that it has.
func (g gitHub) graphQL(r *http.Request, _ *Forge) any {
	var request struct {
		Query     string
		Variables struct {
			Owner, Name, After string
			Number             int64
		}
	}
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
		return Fault(http.StatusBadRequest)
	}
	vars, asks := request.Variables, func(field string) bool { return strings.Contains(request.Query, field+"(") }
	found := func(field string, value object) object {
		return object{"data": object{"repository": object{field: value}}}
	}
	if repo := first(g.shownRepos(), func(r *Repo) bool { return r.fullName() == vars.Owner+"/"+vars.Name }); repo != nil {
		discussion := first(repo.discussions, func(d *Discussion) bool { return d.Number == vars.Number })
		pull := first(repo.threads, func(t *Thread) bool { return t.Number == vars.Number })
		switch {
		case asks("discussions"):
			all := backwards(repo.discussions)
			slices.SortStableFunc(all, func(a, b *Discussion) int { return b.lastEventAt().Compare(a.lastEventAt()) })
			return found("discussions", g.connection(each(all, g.discussionNode), vars.After))
		case asks("discussion") && discussion != nil:
			comments := each(discussion.events[1:], func(e event) object {
				return with(g.post(e), object{"url": fmt.Sprint(discussion.gitHubURL(), "#discussioncomment-", e.id), "replies": g.connection(nil, "")})
			})
			return found("discussion", with(g.discussionNode(discussion), object{"comments": g.connection(comments, vars.After)}))
		case asks("pullRequest") && pull != nil:
			removals := each(pull.eventsOf(dequeued), func(event) object { return object{"reason": "failed_checks"} })
			return found("pullRequest", object{"timelineItems": object{"nodes": removals[max(0, len(removals)-1):]}})
		}
	}
	return object{"data": object{"repository": nil}, "errors": []object{{"type": "NOT_FOUND", "message": "Could not resolve to a node."}}}
}

func (g gitHub) connection(nodes []object, after string) object {
	start, _ := strconv.Atoi(after)
	end := min(start+map[bool]int{true: 100, false: pageSize}[g.hasRealPages], len(nodes))
	return object{"nodes": append([]object{}, nodes[start:end]...), "pageInfo": object{"hasNextPage": end < len(nodes), "endCursor": strconv.Itoa(end)}}
}

func (g gitHub) post(e event) object {
	author := object{"__typename": "User", "login": e.actor, "databaseId": g.id(e.actor)}
	if login, isBot := strings.CutSuffix(e.actor, "[bot]"); isBot {
		author["__typename"], author["login"] = "Bot", login
	}
	return object{"databaseId": e.id, "body": e.body, "createdAt": e.at, "author": author}
}

func (g gitHub) discussionNode(d *Discussion) object {
	return with(g.post(d.events[0]), object{
		"number": d.Number, "title": d.title, "closed": false, "url": d.gitHubURL(), "updatedAt": d.lastEventAt(), "labels": g.connection(nil, ""),
	})
}
