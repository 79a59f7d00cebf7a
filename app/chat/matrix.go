package chat

import (
	"html"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	"belfry/app/model"
)

const (
	matrixLabel = "Matrix"
	matrixAPI   = "/_matrix/client/v3"
	matrixBytes = 60000 // an event may have 65,536, with what the server adds to it
)

var matrix = &Service{
	Kind: model.Matrix, Label: matrixLabel,
	Steps: []string{
		"Make a second Matrix account for Belfry, since your own messages do not alert you.",
		"Create a room without encryption, invite that account, and accept the invitation as that account.",
		"Copy that account's access token. In Element it is in Settings, under Help & About. Close the tab without signing out, which would end the token.",
		"Paste the homeserver's URL, the token, and the room's address or id here.",
	},
	Fields: []Field{
		{Name: "url", Label: "Homeserver URL", Placeholder: "https://matrix.example.org"},
		{Name: "token", Label: "Access token", Hint: "It must not expire. If your server signs you in on a page of its own, ask its administrator for one.", Placeholder: "syt_…"},
		{Name: "room", Label: "Room", Hint: "Its address, or the id in its advanced settings.", Placeholder: "#alerts:example.org"},
	},
	Pace:  Pace{Burst: 10, Every: 5 * time.Second}, // Synapse's default rc_message
	check: checkMatrix, complete: resolveMatrixAlias, write: writeMatrix, read: readMatrix,
}

// Newer rooms have no server in their ids.
var matrixRoom = regexp.MustCompile(`^(![!-~]{1,254}|#[^\s:]+:\S+)$`)

func checkMatrix(to model.ChatAddress) (_ model.ChatAddress, err error) {
	if !headerSafe.MatchString(to.Token) {
		return to, model.Invalid("token", "must be an access token, with no spaces in it")
	}
	if shared, isLink := strings.CutPrefix(to.Room, "https://matrix.to/#/"); isLink {
		shared, _, _ = strings.Cut(shared, "?")
		to.Room, _ = url.PathUnescape(shared)
	}
	if !matrixRoom.MatchString(to.Room) || strings.ContainsFunc(to.Room, isHidden) {
		return to, model.Invalid("room", "must be an address such as #alerts:example.org, or an id that begins with !")
	}
	to.URL, err = baseURL(to.URL)
	return to, err
}

func resolveMatrixAlias(to model.ChatAddress, call Caller) (model.ChatAddress, error) {
	if !strings.HasPrefix(to.Room, "#") {
		return to, nil
	}
	answer, err := ask(call, matrixLabel, get(to.URL+matrixAPI+"/directory/room/"+url.PathEscape(to.Room)).withToken(to.Token))
	if err != nil {
		return to, err
	}
	body := decode[matrixAnswer](answer)
	switch {
	case answer.isSuccess() && strings.HasPrefix(body.RoomID, "!") && matrixRoom.MatchString(body.RoomID):
		to.Room = body.RoomID
		return to, nil
	case body.Code == "M_NOT_FOUND":
		return to, model.Invalid("room", "Matrix knows no room with that address")
	default:
		return to, matrixFailure(answer, body).refusal(matrixLabel)
	}
}

type matrixMessage struct {
	Type          string `json:"msgtype"`
	Body          string `json:"body"`
	Format        string `json:"format"`
	FormattedBody string `json:"formatted_body"`
	// Mentions is empty. Its presence turns off the older rules, which look for people's names in the body.
	Mentions struct{} `json:"m.mentions"`
	// Previews is empty too, which asks the clients that know it for no link previews.
	Previews [0]string `json:"com.beeper.linkpreviews"`
}

var (
	// A server that predates m.mentions still finds @room, even in a link.
	matrixEscaper    = strings.NewReplacer("@", "@"+gap)
	matrixRoomInLink = regexp.MustCompile(`(?i)@(room)`)
	matrixMarkup     = markup{
		escape: func(text string) string { return html.EscapeString(matrixEscaper.Replace(text)) }, link: htmlLink,
		heading: "<strong>%s</strong>", quote: "“%s”", note: "<em>%s</em>", newline: "<br>",
	}
)

func writeMatrix(to model.ChatAddress, m model.ChatMessage) Request {
	// The message's id is the transaction's, so the server takes a retry only once.
	address := to.URL + matrixAPI + "/rooms/" + url.PathEscape(to.Room) + "/send/m.room.message/" + url.PathEscape(m.ID)
	request := fit(m, func(m model.ChatMessage) (Request, bool) {
		request := post(address, matrixMessage{
			Type:   "m.text", // the default rules never alert for m.notice
			Body:   matrixRoomInLink.ReplaceAllString(plainText(matrixEscaper).message(m), "%40$1"),
			Format: "org.matrix.custom.html", FormattedBody: matrixMarkup.message(m),
		})
		return request, len(request.Body) <= matrixBytes
	})
	request.Method = http.MethodPut
	return request.withToken(to.Token)
}

type matrixAnswer struct {
	EventID      string  `json:"event_id"`
	RoomID       string  `json:"room_id"`
	Code         string  `json:"errcode"`
	RetryAfterMS float64 `json:"retry_after_ms"`
}

func readMatrix(a Answer) Outcome {
	body := decode[matrixAnswer](a)
	if a.isSuccess() && body.EventID != "" {
		return Outcome{}
	}
	return matrixFailure(a, body)
}

func matrixFailure(a Answer, body matrixAnswer) Outcome {
	switch body.Code {
	case "", "M_UNRECOGNIZED":
		return a.byStatus()
	case "M_LIMIT_EXCEEDED":
		return limited.after(seconds(body.RetryAfterMS / 1000))
	case "M_UNKNOWN_TOKEN", "M_MISSING_TOKEN", "M_USER_DEACTIVATED":
		return badToken
	case "M_FORBIDDEN", "M_NOT_FOUND":
		return Outcome{Fate: Gone, Problem: "says that the account is not in the room, or may not write there"}
	case "M_USER_LOCKED", "M_USER_SUSPENDED", "M_CONSENT_NOT_GIVEN", "M_RESOURCE_LIMIT_EXCEEDED":
		return Outcome{Fate: Down, Problem: "does not let the account send for now (" + body.Code + ")"}
	default:
		return a.failure(body.Code)
	}
}
