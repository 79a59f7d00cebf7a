package payload

import (
	"encoding/json"
	"net/url"
	"strings"
	"unicode/utf16"

	"belfry/app/model"
)

// Render writes a stored envelope in a webhook's format. The same input always
// gives the same bytes. Chat messages link to baseURL when there is no forge to link to.
func Render(format model.Format, stored []byte, baseURL string) (contentType string, body []byte, err error) {
	switch format {
	case model.FormatForm:
		return "application/x-www-form-urlencoded", []byte("payload=" + url.QueryEscape(string(stored))), nil
	case model.FormatSlack, model.FormatDiscord:
		var envelope Envelope
		if err := json.Unmarshal(stored, &envelope); err != nil {
			return "", nil, err
		}
		if format == model.FormatSlack {
			return "application/json", slack(chatOf(envelope, baseURL)), nil
		}
		return "application/json", discord(chatOf(envelope, baseURL)), nil
	default:
		return "application/json", stored, nil
	}
}

// chat is what a chat message says, before any escaping.
type chat struct {
	event    model.EventKind
	sentence string
	place    string
	link     string
	at       string
}

// A forge's URL is text from outside too, and must not end the markup that holds it.
var linkEscaper = strings.NewReplacer("<", "%3C", ">", "%3E", "|", "%7C", "(", "%28", ")", "%29", " ", "%20")

func chatOf(e Envelope, baseURL string) chat {
	c := chat{event: e.Event, sentence: strings.Join(strings.Fields(e.Message), " "), place: "Belfry", link: baseURL, at: e.DeliveredAt}
	if e.Repository != nil {
		// People read the forge's own name: acme@corp/tools~cli is acme/tools/cli.
		owner, _, _ := strings.Cut(e.Repository.Owner, "@")
		c.place, c.link = owner+"/"+strings.ReplaceAll(e.Repository.Name, "~", "/"), baseURL+e.Repository.URL
	}
	if e.Subject != nil {
		c.link = baseURL + e.Subject.URL
		if forge := e.Subject.ForgeURL; forge != nil && len(*forge) < 500 {
			c.link = *forge
		}
	}
	c.link = linkEscaper.Replace(c.link)
	return c
}

// fit escapes text and cuts it to limit, never inside an escape. It counts
// UTF-16 units, the strictest way in which a service may count characters.
func fit(text string, escaper *strings.Replacer, limit int) string {
	var out strings.Builder
	for _, r := range text {
		piece := escaper.Replace(string(r))
		if limit -= len(utf16.Encode([]rune(piece))); limit < 1 {
			return out.String() + "…"
		}
		out.WriteString(piece)
	}
	return out.String()
}
