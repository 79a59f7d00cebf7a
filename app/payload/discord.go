package payload

import (
	"strings"

	"belfry/app/model"
)

// Discord's limits on an embed. Together they stay under its total of 6,000.
const (
	discordTitleLimit       = 256
	discordDescriptionLimit = 4096
)

type discordMessage struct {
	Embeds          []discordEmbed `json:"embeds"`
	AllowedMentions struct {
		Parse [0]string `json:"parse"` // empty: the message pings nobody
	} `json:"allowed_mentions"`
}

type discordEmbed struct {
	Title       string `json:"title"`
	URL         string `json:"url"`
	Description string `json:"description"`
	Color       int    `json:"color"`
	Timestamp   string `json:"timestamp"`
}

var discordMarkup = strings.NewReplacer(
	`\`, `\\`, "*", `\*`, "_", `\_`, "~", `\~`, "`", "\\`", "|", `\|`,
	"[", `\[`, "]", `\]`, "<", `\<`, ">", `\>`, "@", "@\u200b",
)

func discord(c chat) []byte {
	return marshal(discordMessage{Embeds: []discordEmbed{{
		Title:       fit(c.place, discordMarkup, discordTitleLimit),
		URL:         c.link,
		Description: fit(c.sentence, discordMarkup, discordDescriptionLimit),
		Color:       discordColor(c.event),
		Timestamp:   c.at,
	}}})
}

func discordColor(event model.EventKind) int {
	switch event {
	case model.PullOpened, model.IssueOpened, model.ReleasePublished, model.DiscussionOpened, model.BranchFixed:
		return 0x1a7f37
	case model.PullMerged, model.IssueClosed:
		return 0x8250df
	case model.PullClosed, model.CheckFailed, model.BranchFailed, model.PullDequeued:
		return 0xcf222e
	case model.ReviewRequested, model.ThreadAssigned, model.PullReady, model.PullUpdated, model.DeploymentRequested:
		return 0xbf8700
	default:
		return 0x59636e
	}
}
