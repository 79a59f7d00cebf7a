package web

import (
	"slices"
	"strings"

	"belfry/app/chat"
	"belfry/app/hub/webhook"
	"belfry/app/input"
	"belfry/app/model"
	"belfry/app/send"
	"belfry/views"
)

// webhookForm reads the form twice: as input for the service, and as the values to show again if it is refused.
// The form's Err is set if its headers cannot be read.
func (r *request) webhookForm() (webhook.Input, views.WebhookForm) {
	form := views.WebhookForm{
		URL: r.FormValue("url"), Secret: r.FormValue("secret"), Filter: r.FormValue("filter"),
		Format: model.Format(r.FormValue("content_type")), IsInsecure: r.FormValue("insecure_ssl") != "",
		For: r.FormValue("for"), Headers: r.FormValue("headers"), IsOrdered: r.FormValue("ordered") != "",
	}
	events := r.chosenEvents(form.Format)
	for _, name := range events {
		form.Events = append(form.Events, model.EventKind(name))
	}
	in := webhook.Input{URL: &form.URL, Secret: form.Secret, Events: &events, Filter: r.sentField("filter"), Format: new(string(form.Format)), Insecure: &form.IsInsecure}
	in.Ordered = &form.IsOrdered
	if r.sentField("headers") != nil {
		headers, err := input.ParseHeaderLines("headers", form.Headers)
		in.Headers, form.Err = &headers, err
	}
	r.readChatFields(&in, &form)
	r.readReminder(&in, &form.Reminder)
	return in, form
}

// chosenEvents leaves out the boxes that the format or "All events" hides, which a browser sends all the same.
func (r *request) chosenEvents(format model.Format) []string {
	posted := r.Request().PostForm
	chosen, named := posted["events"], []string(nil)
	if format == model.FormatForge {
		chosen, named = posted["forge_events"], slices.Concat(posted["restricted_events"], input.SplitEventNames(r.FormValue("other_events")))
	}
	if r.FormValue("scope") == "all" {
		chosen = []string{string(model.AllEvents)}
	}
	return slices.Concat(chosen, named)
}

func redactedHeaderLines(names []string) string {
	return strings.Join(model.Map(names, func(name string) string { return name + ": " + send.Redacted }), "\n")
}

// readChatFields ignores the fields that the chosen format hides, which a browser sends all the same.
func (r *request) readChatFields(in *webhook.Input, form *views.WebhookForm) {
	form.Room, form.IsPrivateShown, form.RemovesToken = r.FormValue("room"), r.FormValue("show_private") != "", r.FormValue("remove_token") != ""
	service := chat.Of(model.ChatKind(form.Format))
	if _, hasRoom := input.ChatField(service, "room"); hasRoom {
		in.Room = new(input.ChatRoom(form.Room))
	}
	if _, hasToken := input.ChatField(service, "token"); hasToken {
		token := r.FormValue("token")
		if form.WasTokenTyped = token != ""; form.WasTokenTyped || form.RemovesToken {
			in.Token = &token
		}
	}
	if input.IsPublicFormat(form.Format) {
		in.ShowPrivate = &form.IsPrivateShown
	}
}

func (r *request) readReminder(in *webhook.Input, form *views.ReminderForm) {
	*form = views.ReminderForm{
		IsOn: r.FormValue("reminder") != "", Days: r.Request().PostForm["reminder.days"],
		At: r.FormValue("reminder.at"), Timezone: r.FormValue("reminder.timezone"), OlderThan: r.FormValue("reminder.older_than"),
	}
	if in.RemovesReminder = !form.IsOn; form.IsOn {
		in.Reminder = &input.Reminder{Days: new(form.Days), At: new(form.At), Timezone: new(form.Timezone), OlderThan: new(form.OlderThan)}
	}
}
