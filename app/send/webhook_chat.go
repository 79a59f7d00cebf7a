package send

import (
	"context"
	"net/url"
	"strings"

	"belfry/app/chat"
	"belfry/app/model"
)

// ChatWebhook is one delivery's message to a chat service.
type ChatWebhook struct {
	Format  model.Format
	Address model.ChatAddress
	Message model.ChatMessage
}

// SendChat is Send for a chat service, whose own answer decides whether the message was taken.
func (w *Webhooks) SendChat(ctx context.Context, to Endpoint, hook ChatWebhook, now model.Time) (model.Attempt, chat.Outcome) {
	service := chat.Of(model.ChatKind(hook.Format))
	request := service.Write(hook.Address, hook.Message)
	target, err := url.Parse(request.URL)
	if err != nil {
		return model.Attempt{At: now, Fault: model.FaultUnreachable, Detail: "its URL is not valid"}, chat.Outcome{Fate: chat.Down}
	}
	// The request may go to another path than the one that was saved, with the secrets elsewhere in it.
	_, hidden := splitURL(to.URL, to.PathIsSecret)
	_, credentials, _ := strings.Cut(request.Header.Get("Authorization"), " ")
	_, afterColon, _ := strings.Cut(hook.Address.Token, ":")
	hidden = append(hidden, hook.Address.Token, afterColon, credentials)
	to.URL, to.PathIsSecret = target, to.PathIsSecret && target.Path == to.URL.Path

	attempt, reply := w.send(ctx, to, outgoing{
		Webhook: Webhook{ID: hook.Message.ID, Event: hook.Message.Event, ContentType: request.Header.Get("Content-Type"), Body: request.Body},
		method:  request.Method, header: request.Header, secrets: hidden,
	}, now)
	if attempt.Status == 0 || attempt.Status/100 == 3 {
		return attempt, chat.Outcome{Fate: chat.Down}
	}
	outcome := service.Read(chat.Answer{Status: reply.status, Header: reply.header, Body: []byte(reply.body), At: now.UTC()})
	isSuccess := attempt.Fault == model.NoFault
	switch {
	case outcome.Fate == chat.Taken:
		attempt.Fault, attempt.Detail = model.NoFault, ""
		return attempt, outcome
	case isSuccess && outcome.Fate == chat.Down && takesPlainSuccess(hook.Format, reply):
		return attempt, chat.Outcome{}
	case outcome.Fate == chat.Limited:
		attempt.Fault = model.FaultLimited
	case isSuccess:
		attempt.Fault = model.FaultNotTaken
	}
	attempt.Detail = truncateText(scrub(service.Label+" "+outcome.Problem, hidden), maxDetail)
	return attempt, outcome
}

// takesPlainSuccess tells whether a 2xx counts although it is not the service's own answer.
func takesPlainSuccess(format model.Format, reply endpointReply) bool {
	// Mattermost serves its web page, with a 200, at a path that is no webhook's.
	isWrongPath := format == model.FormatMattermost && strings.HasPrefix(reply.header.Get("Content-Type"), "text/html")
	return format.IsImitated() && !isWrongPath
}

// Caller makes the requests that complete a chat address, through the webhooks' guard.
func (w *Webhooks) Caller(ctx context.Context, insecure bool, now func() model.Time) chat.Caller {
	return (&Chats{guard: w.guard, transport: w.transport(insecure), now: now}).Caller(ctx)
}
