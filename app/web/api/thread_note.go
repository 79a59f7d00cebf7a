package api

import (
	"net/http"

	"belfry/app/hub/local"
	"belfry/app/input"
	"belfry/app/model"
)

func (h threadHandlers) createComment(kind model.ThreadKind, decode func(r *request, into any) error) handler {
	return func(r *request) error {
		var in struct {
			Body string `json:"body"`
		}
		if err := decode(r, &in); err != nil {
			return err
		}
		if thread, isConnected := h.connectedThread(r, kind); isConnected {
			return h.reply(r, thread, model.Reply{Body: in.Body})
		}
		return r.answerNote(h.local.Comment(r.Ctx, r.Actor, r.ThreadRef(kind), in.Body))
	}
}

func (h threadHandlers) createReview(r *request) error {
	var in struct {
		Event   string `json:"event"`
		Body    string `json:"body"`
		HeadSHA string `json:"head_sha"`
	}
	if err := r.decode(&in); err != nil {
		return err
	}
	if pull, isConnected := h.connectedThread(r, model.Pull); isConnected {
		verdict, err := input.ParseVerdict("event", in.Event)
		if err != nil {
			return err
		}
		return h.reply(r, pull, model.Reply{Verdict: verdict, Body: in.Body, HeadSHA: in.HeadSHA})
	}
	seen := local.Seen{HeadSHA: orNull(input.Keyword(in.HeadSHA))}
	return r.answerNote(h.local.Review(r.Ctx, r.Actor, r.ThreadRef(model.Pull), in.Event, in.Body, seen))
}

// connectedThread is the request's thread, if that is on a forge. One that cannot be read is left to package
// local, which refuses it after checking the input, and still answers a repeat whose thread has gone.
func (h threadHandlers) connectedThread(r *request, kind model.ThreadKind) (thread model.Thread, isConnected bool) {
	thread, err := h.access.Thread(r.Ctx, r.User(), r.ThreadRef(kind))
	return thread, err == nil && !thread.Repo.Local()
}

func (h threadHandlers) reply(r *request, thread model.Thread, reply model.Reply) error {
	sent, err := h.conversations.Reply(r.Ctx, r.Actor, thread.ID, reply)
	if err != nil {
		return err
	}
	return r.JSON(http.StatusCreated, noteJSON{ID: sent.ForgeID, ThreadID: thread.ID, URL: sent.URL})
}
