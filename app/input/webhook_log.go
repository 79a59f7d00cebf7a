package input

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"belfry/app/model"
	"belfry/app/relay"
)

// ParseWebhookLogFilter reads the filters of the delivery log of some webhooks. Any of them may be empty.
func ParseWebhookLogFilter(query url.Values, hooks []model.Webhook) (filter model.WebhookLogFilter, err error) {
	if Keyword(query.Get("status")) != "" {
		if filter.Status, err = Choose("status", query.Get("status"), model.WebhookStatuses...); err != nil {
			return filter, err
		}
	}
	// A forge may send an event that Belfry has never heard of.
	if filter.Event = LoggedEvent(query.Get("event"), hooks); filter.Event != "" && !slices.ContainsFunc(hooks, model.Webhook.IsRelay) {
		if filter.Event, err = Choose("event", query.Get("event"), append(eventKinds(), model.Ping, model.RoomReminder)...); err != nil {
			return filter, err
		}
	}
	filter.Search, filter.Delivery, filter.Thread = OneLine(query.Get("q")), OneLine(query.Get("delivery")), OneLine(query.Get("thread"))
	return filter, cmp.Or(atMost("q", filter.Search, maxAddress), atMost("delivery", filter.Delivery, maxAddress), atMost("thread", filter.Thread, maxAddress))
}

// LoggedEvent is an event's name as the log of these webhooks has it. It need not be one that exists.
func LoggedEvent(text string, hooks []model.Webhook) model.EventKind {
	name := model.EventKind(Keyword(text))
	if i := slices.IndexFunc(hooks, model.Webhook.IsRelay); i >= 0 && !slices.Contains(model.EventKinds, name) {
		return cmp.Or(relay.Of(hooks[i].Owner.Connection.Kind).EventNamed(text), name)
	}
	return name
}

// ThreadSearch is what to look for in a delivery log, for a thread as someone wrote it.
type ThreadSearch struct {
	Repo string   // all of its name, the end of that, or its path on a forge that is served from a folder. Empty for any
	Refs []string // each way in which it may be written
	// Stored takes the place of both if the text is a link that only the stored thread can explain.
	Stored ThreadAddress
}

var (
	numberSearch = regexp.MustCompile(`^(?:/?([^\s#!:]*)\s*([#!])\s*)?(\d{1,18})$`)
	tagSearch    = regexp.MustCompile(`^(?:(\S+)\s+)?(\S+)$`)
)

// ThreadSearchOf reads #12, 12, !12, api#12, a thread's address, or a tag with or without its repository.
// The forge is empty for a local repository.
func ThreadSearchOf(text string, forge model.ForgeKind) ThreadSearch {
	if m := numberSearch.FindStringSubmatch(text); m != nil {
		number, _ := strconv.ParseInt(m[3], 10, 64) // the pattern allows only what fits
		if m[2] == "" {
			return ThreadSearch{Refs: []string{refOf(model.Issue, number, forge), refOf(model.Pull, number, forge), text}}
		}
		return ThreadSearch{Repo: model.NameOfSlug(m[1]), Refs: []string{refOf(cmp.Or(kindsByWord[m[2]], model.Pull), number, forge)}}
	}
	if address, err := ParseThreadAddress("thread", text); err == nil {
		return searchOfAddress(address, forge)
	}
	if m := tagSearch.FindStringSubmatch(text); m != nil {
		return ThreadSearch{Repo: model.NameOfSlug(m[1]), Refs: []string{m[2]}}
	}
	return ThreadSearch{}
}

func searchOfAddress(address ThreadAddress, forge model.ForgeKind) ThreadSearch {
	var ref string
	switch sha, isCommit := strings.CutPrefix(address.Page, "/commit/"); {
	case address.Kind == model.Issue, address.Kind == model.Pull, address.Kind == model.Discussion:
		ref = refOf(address.Kind, address.Number, forge)
	case address.Tag != "":
		ref = address.Tag
	case isCommit:
		ref = model.ShortSHA(sha)
	default:
		return ThreadSearch{Stored: address}
	}
	return ThreadSearch{Repo: model.NameOfSlug(address.Repo), Refs: []string{ref}}
}

// Only GitLab numbers its merge requests apart from its issues.
func refOf(kind model.ThreadKind, number int64, forge model.ForgeKind) string {
	if kind == model.Pull && forge == model.GitLab {
		return "!" + strconv.FormatInt(number, 10)
	}
	return "#" + strconv.FormatInt(number, 10)
}
