package chat_test

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"belfry/app/apptest/chattest"
	"belfry/app/chat"
	"belfry/app/model"
)

const site = "https://belfry.example"

var noon = time.Date(2026, 3, 3, 12, 0, 0, 0, time.UTC)

func call(r chat.Request) (chat.Answer, error) {
	request, err := http.NewRequest(r.Method, r.URL, bytes.NewReader(r.Body))
	if err != nil {
		return chat.Answer{}, err
	}
	request.Header = r.Header
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return chat.Answer{}, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return chat.Answer{Status: response.StatusCode, Header: response.Header, Body: body, At: noon}, err
}

// destination is a complete address on a stand-in.
type destination struct {
	*chattest.Server
	service *chat.Service
	to      model.ChatAddress
}

func open(t *testing.T, kind model.ChatKind) destination {
	t.Helper()
	d := destination{Server: chattest.New(t, kind), service: chat.Of(kind)}
	typed := d.Address
	if kind == model.SlackDM {
		typed.Room = "bob+work@example.com"
		d.AddUser(typed.Room)
	}
	var err error
	if d.to, err = d.service.Check(typed); err == nil {
		d.to, err = d.service.Complete(d.to, call)
	}
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func eachService(t *testing.T, test func(*testing.T, destination)) {
	t.Helper()
	for _, service := range chat.Services {
		t.Run(string(service.Kind), func(t *testing.T) {
			t.Parallel()
			test(t, open(t, service.Kind))
		})
	}
}

func (d destination) send(t rapid.TB, m model.ChatMessage) chat.Outcome {
	t.Helper()
	answer, err := call(d.service.Write(d.to, m))
	if err != nil {
		t.Fatal(err)
	}
	return d.service.Read(answer)
}

// deliver sends a message, which must arrive as one, and returns what a reader gets.
func (d destination) deliver(t rapid.TB, m model.ChatMessage) chattest.Message {
	t.Helper()
	before := len(d.Messages())
	m.ID = "m" + strconv.Itoa(before)
	if outcome := d.send(t, m); outcome != (chat.Outcome{}) {
		t.Fatalf("the outcome is %+v", outcome)
	}
	got := d.Messages()[before:]
	if len(got) != 1 {
		t.Fatalf("%d messages arrived", len(got))
	}
	return got[0]
}

func news() model.ChatMessage {
	return model.ChatMessage{
		ID: "m-1", Title: "acme/api", URL: site + "/acme/api/pull/12", Event: model.ReviewRequested, At: model.At(noon),
		Items: []model.ChatItem{{Text: "alice asked bob to review #12: Add rate_limits & more", Quote: "It's 2 < 3", Note: "Your review was requested"}},
	}
}

func wantText(t rapid.TB, got chattest.Message, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got.Text, part) {
			t.Errorf("%q is not in %q", part, got.Text)
		}
	}
}

func wantRefusal(t *testing.T, err error, field, words string) {
	t.Helper()
	refusal, ok := errors.AsType[*model.Error](err)
	if !ok || refusal.Field != field || !strings.Contains(refusal.Message, words) || strings.Contains(refusal.Message, "s3cret") {
		t.Errorf("got %#v, want a refusal of %s that says %q", err, field, words)
	}
}

func TestEveryServiceHasStepsAPaceAndAStandIn(t *testing.T) {
	t.Parallel()
	var kinds []model.ChatKind
	for _, s := range chat.Services {
		kinds = append(kinds, s.Kind)
		if len(s.Steps) < 2 || len(s.Steps) > 4 || s.Label == "" || s.Pace.Burst < 1 || s.Pace.Every <= 0 {
			t.Errorf("the row of %s is incomplete", s.Kind)
		}
	}
	if !slices.Equal(kinds, chattest.Kinds) || chat.Of("irc") != nil {
		t.Errorf("the services are %v", kinds)
	}
}

func TestAPaceAllowsABurstAndThenOneAtATime(t *testing.T) {
	t.Parallel()
	pace, start := chat.Pace{Burst: 3, Every: 5 * time.Second}, model.At(noon)
	var freeAt model.Time
	for _, start := range []model.Time{start, start.Add(time.Hour)} {
		var waits []time.Duration
		for range 5 {
			at := max(start, pace.Next(freeAt))
			waits, freeAt = append(waits, at.Sub(start)), pace.Spend(freeAt, at)
		}
		if !slices.Equal(waits, []time.Duration{0, 0, 0, 5 * time.Second, 10 * time.Second}) {
			t.Errorf("the messages go after %v", waits)
		}
	}
}
