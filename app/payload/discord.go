package payload

import (
	"net/url"
	"regexp"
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
	URL         string `json:"url,omitempty"`
	Description string `json:"description"`
	Color       int    `json:"color"`
	Timestamp   string `json:"timestamp"`
}

var discordMarkup = strings.NewReplacer(
	`\`, `\\`, "*", `\*`, "_", `\_`, "~", `\~`, "`", "\\`", "|", `\|`,
	"[", `\[`, "]", `\]`, "<", `\<`, ">", `\>`, "@", "@\u200b",
)

// Discord refuses a whole message whose url is at a bare name, such as http://gitea:3000. It does
// not publish its rule, so this lets through only ordinary domains and IPv4 addresses.
var discordHost = regexp.MustCompile(`^(?i)(([a-z0-9][a-z0-9-]*\.)+[a-z]{2,}|\d+(\.\d+){3})$`)

func discord(c chat) []byte {
	embed := discordEmbed{Title: fit(c.place, discordMarkup, discordTitleLimit), Color: discordColor(c.event), Timestamp: c.at}
	var lastLine string
	if link, err := url.Parse(c.link); err == nil && discordHost.MatchString(link.Hostname()) {
		embed.URL = c.link
	} else {
		lastLine = "\n<" + c.link + ">"
	}
	embed.Description = fit(c.sentence, discordMarkup, discordDescriptionLimit-len(lastLine)) + lastLine
	return marshal(discordMessage{Embeds: []discordEmbed{embed}})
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
