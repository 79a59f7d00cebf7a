package chat

import (
	"bytes"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"belfry/app/model"
)

// Teams documents 28 KB, but counts what it adds to the card. Its connectors have refused messages of 21,000 bytes.
const teamsBytes = 20000

var teams = &Service{
	Kind: model.Teams, Label: "Microsoft Teams",
	Steps: []string{
		"In Teams, open the menu of a channel or a chat, and choose Workflows.",
		"Pick the template that sends webhook alerts to a channel or a chat, and save it.",
		"Copy the workflow's URL, and paste it here.",
	},
	Fields: webhookField("https://….api.powerplatform.com/…"),
	// The Teams connector of Power Automate allows 25 posts in 5 minutes.
	Pace:  Pace{Burst: 4, Every: 14 * time.Second},
	check: checkWebhook, write: writeTeams, read: readTeams,
}

type teamsMessage struct {
	Type        string            `json:"type"`
	Summary     string            `json:"summary"` // for notifications
	Attachments []teamsAttachment `json:"attachments"`
}

type teamsAttachment struct {
	ContentType string    `json:"contentType"`
	Content     teamsCard `json:"content"`
}

type teamsCard struct {
	Type    string      `json:"type"`
	Version string      `json:"version"`
	Body    []teamsLine `json:"body"`
	Teams   struct {
		Width string `json:"width"`
	} `json:"msteams"`
}

// teamsLine is a RichTextBlock, whose text, unlike a TextBlock's, is not Markdown.
type teamsLine struct {
	Type    string     `json:"type"`
	Spacing string     `json:"spacing,omitempty"`
	Inlines []teamsRun `json:"inlines"`
}

type teamsRun struct {
	Type     string      `json:"type"`
	Text     string      `json:"text"`
	Weight   string      `json:"weight,omitempty"`
	IsSubtle bool        `json:"isSubtle,omitempty"`
	Action   teamsAction `json:"selectAction,omitzero"`
}

type teamsAction struct {
	Type string `json:"type"`
	URL  string `json:"url"`
}

// A card still reads {{DATE()}} in such text, and Teams reads <at>.
var teamsEscaper = strings.NewReplacer("{", "{"+gap, "<", "<"+gap, "]", "]"+gap)

func teamsText(text string) teamsRun {
	return teamsRun{Type: "TextRun", Text: teamsEscaper.Replace(text)}
}

func teamsLink(label, url string) teamsRun {
	switch {
	case url == "":
		return teamsText(label)
	case isOrdinaryLink(url):
		run := teamsText(label)
		run.Action = teamsAction{Type: "Action.OpenUrl", URL: url}
		return run
	default:
		return teamsRun{Type: "TextRun", Text: writtenOut(teamsEscaper.Replace(label), strings.ReplaceAll(url, "{", "%7B"))}
	}
}

func teamsLines(m model.ChatMessage) (lines []teamsLine) {
	add := func(spacing string, runs ...teamsRun) {
		lines = append(lines, teamsLine{Type: "RichTextBlock", Spacing: spacing, Inlines: runs})
	}
	title := teamsLink(m.Title, m.URL)
	if isList(m) {
		title.Weight = "Bolder"
		add("", title)
	}
	for _, item := range m.Items {
		if item.URL == "" {
			add("", teamsText(item.Text))
		} else {
			add("", teamsText(item.Text+" · "), teamsLink(openLabel, item.URL))
		}
		if item.Quote != "" {
			add("Small", teamsText("“"+item.Quote+"”"))
		}
		if item.Note != "" {
			note := teamsText(item.Note)
			note.IsSubtle = true
			add("None", note)
		}
	}
	if m.More > 0 {
		add("", teamsText(andMore(m)))
	}
	if !isList(m) {
		add("Small", title)
	}
	return lines
}

func writeTeams(to model.ChatAddress, m model.ChatMessage) Request {
	return fit(m, func(m model.ChatMessage) (Request, bool) {
		card := teamsCard{Type: "AdaptiveCard", Version: "1.2", Body: teamsLines(m)}
		card.Teams.Width = "Full"
		request := post(to.URL, teamsMessage{
			Type: "message", Summary: cut(card.Body[0].Inlines[0].Text, unescaped, maxTitleUnits),
			Attachments: []teamsAttachment{{ContentType: "application/vnd.microsoft.card.adaptive", Content: card}},
		})
		return request, len(request.Body) <= teamsBytes
	})
}

// The old connectors answer 200 with "1", or with a sentence that holds the real status.
var teamsConnectorError = regexp.MustCompile(`Microsoft Teams endpoint returned HTTP error (\d{3})`)

func readTeams(a Answer) Outcome {
	text := string(bytes.TrimSpace(a.Body))
	if match := teamsConnectorError.FindStringSubmatch(text); match != nil {
		a.Status, _ = strconv.Atoi(match[1])
		return a.failure("")
	}
	switch code := decode[struct{ Error struct{ Code string } }](a).Error.Code; {
	case a.isSuccess() && (text == "" || text == "1"): // a workflow answers before it runs, so its own failures never show
		return Outcome{}
	case code == "WorkflowNotFound", code == "WorkflowTriggerIsNotEnabled":
		return Outcome{Fate: Gone, Problem: "says that the workflow is deleted or turned off"}
	case code == "AuthorizationFailed", strings.HasPrefix(code, "DirectApi") && a.Status == http.StatusUnauthorized:
		return Outcome{Fate: Unauthorized, Problem: "does not accept the URL: copy all of it, and let anyone trigger the workflow"}
	case code != "" && a.Status == http.StatusBadRequest:
		return a.failure(code)
	default:
		return a.byStatus()
	}
}
