package send

import (
	"bytes"
	"context"
	"errors"
	"io"
	"maps"
	"net/http"
	"time"

	"belfry/app/chat"
	"belfry/app/model"
	"belfry/app/netfault"
)

const chatTimeout = 15 * time.Second

// Chats makes requests to chat services. It follows no redirect, since that would take a token along.
type Chats struct {
	guard     *Guard
	transport *http.Transport
	now       func() model.Time
}

// NewChats makes a sender whose connections pass the guard.
func NewChats(guard *Guard, now func() model.Time) *Chats {
	return &Chats{guard: guard, transport: guard.Transport(), now: now}
}

// Close closes the connections that are idle.
func (c *Chats) Close() { c.transport.CloseIdleConnections() }

// Send makes one attempt at a message.
func (c *Chats) Send(ctx context.Context, service *chat.Service, to model.ChatAddress, message model.ChatMessage) chat.Outcome {
	answer, err := c.Caller(ctx)(service.Write(to, message))
	if err != nil {
		return chat.Outcome{Fate: chat.Down, Problem: err.Error()}
	}
	return service.Read(answer)
}

// Caller makes requests until ctx ends. Its errors hold no part of a URL but its host.
func (c *Chats) Caller(ctx context.Context) chat.Caller {
	return func(request chat.Request) (chat.Answer, error) {
		answer, err := c.call(ctx, request)
		if blocked, ok := errors.AsType[*BlockedError](err); ok {
			return answer, errors.New("is blocked by policy: " + blocked.Error())
		}
		if err != nil {
			return answer, errors.New("could not be reached: " + netfault.Describe(err))
		}
		return answer, nil
	}
}

func (c *Chats) call(ctx context.Context, r chat.Request) (chat.Answer, error) {
	// The operator may have taken a host off the list since it was saved.
	if _, err := c.guard.Parse(r.URL); err != nil {
		return chat.Answer{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, chatTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, r.Method, r.URL, bytes.NewReader(r.Body))
	if err != nil {
		return chat.Answer{}, err
	}
	maps.Copy(request.Header, r.Header)
	request.Header.Set("User-Agent", "Belfry")
	response, err := c.transport.RoundTrip(request)
	if err != nil {
		return chat.Answer{}, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxReplyRead))
	return chat.Answer{Status: response.StatusCode, Header: response.Header, Body: body, At: c.now().UTC()}, err
}
