package local

import (
	"context"
	"fmt"

	"belfry/app/hub/access"
	"belfry/app/input"
	"belfry/app/model"
)

// RaiseAlert tells a local repository's administrators of a security alert. Only one of them may.
func (l *Local) RaiseAlert(ctx context.Context, actor model.Actor, slug, title string) (model.Thread, error) {
	title, err := input.ParseLine("title", title)
	if err != nil {
		return model.Thread{}, err
	}
	return inRepo(ctx, l, actor, slug, model.Admin, func(a action, repo model.Repo) (model.Thread, error) {
		number, err := a.nextNumber(repo, model.Alert)
		if err != nil {
			return model.Thread{}, err
		}
		alert, err := a.addThread(model.Thread{Repo: repo, Kind: model.Alert, Number: number, Ref: fmt.Sprint("Alert ", number), Title: title})
		if err != nil {
			return alert, err
		}
		return alert, a.RaiseAlert(alert)
	})
}

// SetAlertState closes a local alert, or reopens it and tells the administrators again. Only they can read one.
func (l *Local) SetAlertState(ctx context.Context, actor model.Actor, ref access.ThreadRef, text string) (model.Thread, error) {
	state, err := input.Choose("state", text, model.Open, model.Closed)
	if err != nil {
		return model.Thread{}, err
	}
	return onThread(ctx, l, actor, ref, asReader, onlyAlerts, func(a action, alert model.Thread) (model.Thread, error) {
		if alert.State == state {
			return alert, nil
		}
		alert.State = state
		if err := a.touch(&alert); err != nil || state == model.Closed {
			return alert, err
		}
		if err := a.ForgetOpening(alert); err != nil {
			return alert, err
		}
		return alert, a.RaiseAlert(alert)
	})
}
