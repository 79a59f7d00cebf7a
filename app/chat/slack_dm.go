package chat

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"belfry/app/model"
)

const slackAPI = "https://slack.com/api"

var slackDM = &Service{
	Kind: model.SlackDM, Label: "Slack direct message", UsesBot: true,
	Steps: []string{
		"Belfry finds you in Slack by your mail address, so it must be the same in both.",
		"Messages come from your workspace's Belfry app.",
	},
	Pace:  slackPace,
	check: checkSlackDM, complete: findSlackUser, write: writeSlackDM, read: readSlackAPI,
}

var slackBotScopes = []string{"chat:write", "users:read", "users:read.email"}

// SlackBotSteps tell an administrator how to get the token for direct messages.
var SlackBotSteps = []string{
	"At api.slack.com/apps, create an app from scratch for your workspace, and name it Belfry.",
	"Under OAuth & Permissions, add these bot token scopes: " + strings.Join(slackBotScopes, ", ") + ".",
	"Under App Home, turn on the Messages tab.",
	"Install the app to the workspace, and paste its Bot User OAuth Token here. It begins with xoxb-.",
}

func checkSlackDM(to model.ChatAddress) (_ model.ChatAddress, err error) {
	if !headerSafe.MatchString(to.Token) {
		return to, model.Invalid("token", "must be a Slack bot's token, which begins with xoxb-")
	}
	to.URL, err = baseURL(cmp.Or(to.URL, slackAPI))
	return to, err
}

type slackAnswer struct {
	OK    *bool  `json:"ok"`
	Error string `json:"error"`
	Team  string `json:"team"`
	BotID string `json:"bot_id"`
	User  struct {
		ID      string `json:"id"`
		Deleted bool   `json:"deleted"`
	} `json:"user"` // in auth.test this is a name, which is skipped
}

// CheckSlackBot asks Slack whether a token is a bot's that can send direct messages, and in which workspace.
// It returns the address in canonical form. A refusal is a model.Invalid.
func CheckSlackBot(to model.ChatAddress, call Caller) (checked model.ChatAddress, workspace string, err error) {
	if to, err = slackDM.Check(to); err != nil {
		return checked, "", err
	}
	answer, err := ask(call, slackLabel, Request{Method: http.MethodPost, URL: to.URL + "/auth.test", Header: http.Header{}}.withToken(to.Token))
	if err != nil {
		return checked, "", err
	}
	body := decode[slackAnswer](answer)
	switch outcome := readSlackAPI(answer); {
	case outcome.Fate == Down:
		return checked, "", outcome.refusal(slackLabel)
	case outcome.Fate != Taken:
		return checked, "", model.Invalid("token", "Slack %s", outcome.Problem)
	case body.BotID == "":
		return checked, "", model.Invalid("token", "is not a bot's: use the Bot User OAuth Token, which begins with xoxb-")
	}
	if granted := strings.Fields(strings.ReplaceAll(answer.Header.Get("X-OAuth-Scopes"), ",", " ")); len(granted) > 0 {
		missing := slices.DeleteFunc(slices.Clone(slackBotScopes), func(scope string) bool { return slices.Contains(granted, scope) })
		if len(missing) > 0 {
			return checked, "", model.Invalid("token", "lacks %s: add that to the app's scopes, and install the app again", strings.Join(missing, ", "))
		}
	}
	return to, cut(oneLine(body.Team), unescaped, maxTitleUnits), nil
}

// findSlackUser turns a mail address into the id of its Slack user.
func findSlackUser(to model.ChatAddress, call Caller) (model.ChatAddress, error) {
	answer, err := ask(call, slackLabel, get(to.URL+"/users.lookupByEmail?email="+url.QueryEscape(to.Room)).withToken(to.Token))
	if err != nil {
		return to, err
	}
	body := decode[slackAnswer](answer)
	if body.Error == "users_not_found" || body.User.Deleted {
		return to, model.Invalid("room", "nobody in the Slack workspace has your mail address")
	}
	if outcome := readSlackAPI(answer); outcome.Fate != Taken {
		return to, outcome.refusal(slackLabel)
	}
	if !plainCode.MatchString(body.User.ID) {
		return to, wrongServer.refusal(slackLabel)
	}
	to.Room = body.User.ID
	return to, nil
}

func writeSlackDM(to model.ChatAddress, m model.ChatMessage) Request {
	body := slackMessageOf(m, slackFallbackUnits)
	body.Channel, body.UnfurlMedia = to.Room, new(false)
	request := post(to.URL+"/chat.postMessage", body).withToken(to.Token)
	request.Header.Set("Content-Type", "application/json; charset=utf-8") // the Web API warns if it is not told
	return request
}

// readSlackAPI reads an answer of the Web API, which reports most failures inside a 200.
func readSlackAPI(a Answer) Outcome {
	body := decode[slackAnswer](a)
	switch {
	case !a.isSuccess() || body.OK == nil:
		return a.byStatus()
	case *body.OK:
		return Outcome{}
	default:
		return slackFailure(a, body.Error)
	}
}
