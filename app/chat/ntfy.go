package chat

import (
	"encoding/base64"
	"net/http"
	"path"
	"regexp"
	"strconv"
	"strings"
	"time"

	"belfry/app/model"
)

var ntfy = &Service{
	Kind: model.Ntfy, Label: "ntfy", IsPublic: true,
	Steps: []string{
		"Install the ntfy app on your phone, and subscribe to a topic on ntfy.sh or on your own server.",
		"Choose a name that is hard to guess, since anyone who knows it can read an unprotected topic.",
		"Paste the topic's URL here. If the topic is protected, add an access token that may publish to it.",
	},
	Fields: []Field{
		{Name: "url", Label: "Topic URL", Placeholder: "https://ntfy.sh/my-topic"},
		{Name: "token", Label: "Access token", Hint: "Only for a protected topic. You can also give user:password.", Placeholder: "tk_…", IsOptional: true},
	},
	// ntfy allows a visitor 60 requests, then one in 5 seconds. Half of the burst is left for the visitor's other topics.
	Pace:  Pace{Burst: 30, Every: ntfyInterval},
	check: checkNtfy, write: writeNtfy, read: readNtfy,
}

const (
	ntfyMessageBytes = 4095 // a longer message becomes an attachment
	ntfyRequestBytes = 8191
	ntfyInterval     = 5 * time.Second
	ntfyDailyQuota   = 42908
)

// ntfyName matches a topic or a sequence id.
var ntfyName = regexp.MustCompile(`^[-_A-Za-z0-9]{1,64}$`)

func checkNtfy(to model.ChatAddress) (model.ChatAddress, error) {
	address, err := parseURL(to.URL)
	if err != nil {
		return model.ChatAddress{}, err
	}
	if address.User != nil { // it wins over a token that was stored for an earlier URL
		password, _ := address.User.Password()
		to.Token = address.User.Username() + ":" + password
	}
	switch {
	case !ntfyName.MatchString(path.Base(address.Path)) || address.RawQuery != "":
		return model.ChatAddress{}, model.Invalid("url", "must end in the topic's name, as in https://ntfy.sh/my-topic")
	case to.Token != "" && !strings.Contains(to.Token, ":") && !headerSafe.MatchString(to.Token):
		return model.ChatAddress{}, model.Invalid("token", "must be an access token, or user:password")
	}
	address.User, address.RawPath, address.ForceQuery = nil, "", false
	return model.ChatAddress{URL: address.String(), Token: to.Token}, nil
}

type ntfyMessage struct {
	Topic   string `json:"topic"`
	Title   string `json:"title"`
	Message string `json:"message"`
	Click   string `json:"click,omitempty"`
	// A retry replaces the notification with the same sequence id. Servers before 2.16 ignore it.
	SequenceID string `json:"sequence_id,omitempty"`
}

// ntfy decodes a title that is written like a mail's header, as in =?UTF-8?Q?…?=.
var ntfyTitleEscaper = strings.NewReplacer("=?", "="+gap+"?")

func writeNtfy(to model.ChatAddress, m model.ChatMessage) Request {
	server, topic := path.Split(to.URL)
	request := fit(m, func(m model.ChatMessage) (Request, bool) {
		body := ntfyMessage{Topic: topic, Title: ntfyTitleEscaper.Replace(m.Title), Message: plainText(unescaped).items(m), Click: m.URL}
		if ntfyName.MatchString(m.ID) {
			body.SequenceID = m.ID
		}
		request := post(server, body)
		return request, len(body.Message) <= ntfyMessageBytes && len(request.Body) <= ntfyRequestBytes
	})
	if strings.Contains(to.Token, ":") {
		request.Header.Set("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(to.Token)))
		return request
	}
	return request.withToken(to.Token)
}

type ntfyAnswer struct {
	ID    string `json:"id"`
	Event string `json:"event"`
	Code  int    `json:"code"` // the status, and two more digits
}

func readNtfy(a Answer) Outcome {
	body := decode[ntfyAnswer](a)
	switch {
	case a.isSuccess() && body.ID != "" && body.Event == "message":
		return Outcome{}
	case body.Code/100 != a.Status, a.Status == http.StatusNotFound:
		return a.byStatus()
	case a.Status == http.StatusUnauthorized:
		return badToken
	case a.Status == http.StatusForbidden:
		return Outcome{Fate: Unauthorized, Problem: "does not let Belfry publish to the topic: it needs a token that may write there"}
	case body.Code == ntfyDailyQuota:
		// The quota starts again at midnight in UTC, but a server may choose another time.
		untilMidnight := a.At.Truncate(24 * time.Hour).Add(24 * time.Hour).Sub(a.At)
		return Outcome{Fate: Limited, Problem: "says that today's quota of messages is used up", Wait: min(untilMidnight, time.Hour)}
	case a.Status == http.StatusTooManyRequests: // it does not say for how long
		return limited.after(ntfyInterval)
	default:
		return a.failure(strconv.Itoa(body.Code))
	}
}
