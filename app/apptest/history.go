package apptest

import "belfry/app/model"

// WantSkipped does the work that is due, and checks that someone's history has an event of this kind
// whose mail was skipped, with exactly this sentence.
func (a *App) WantSkipped(login string, event model.EventKind, sentence string) Delivery {
	a.T.Helper()
	a.Settle()
	var history struct {
		Items []struct {
			Event    model.EventKind
			Channels []Delivery
		}
	}
	a.As(login).Get(Notifications + "/history?limit=200").Into(&history)
	for _, entry := range history.Items {
		for _, d := range entry.Channels {
			if entry.Event == event && d.Channel == "email" && d.Status == "skipped" && d.Detail == sentence {
				return d
			}
		}
	}
	a.T.Fatalf("%s's history: want %s skipped with %q, got %+v", login, event, sentence, history.Items)
	return Delivery{}
}
