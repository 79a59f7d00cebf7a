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
		thread, err := h.conversations.ThreadToAnswer(r.Ctx, r.User(), r.ThreadRef(kind))
		if err != nil {
			return err
		}
		if thread.ID != 0 {
			return h.reply(r, thread, model.Reply{Body: in.Body})
		}
		// Package local also refuses a thread that cannot be read, after checking the input, and answers a repeat whose thread has gone.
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
	pull, err := h.conversations.ThreadToAnswer(r.Ctx, r.User(), r.ThreadRef(model.Pull))
	if err != nil {
		return err
	}
	if pull.ID != 0 {
		verdict, err := input.ParseVerdict("event", in.Event)
		if err != nil {
			return err
		}
		return h.reply(r, pull, model.Reply{Verdict: verdict, Body: in.Body, HeadSHA: in.HeadSHA})
	}
	seen := local.Seen{HeadSHA: orNull(input.Keyword(in.HeadSHA))}
	return r.answerNote(h.local.Review(r.Ctx, r.Actor, r.ThreadRef(model.Pull), in.Event, in.Body, seen))
}

func (h threadHandlers) reply(r *request, thread model.Thread, reply model.Reply) error {
	sent, err := h.conversations.Reply(r.Ctx, r.Actor, thread.ID, reply)
	if err != nil {
		return err
	}
	return r.JSON(http.StatusCreated, noteJSON{ID: sent.ForgeID, ThreadID: thread.ID, URL: sent.URL})
}
