package web

import (
	"belfry/app/chat"
	"belfry/app/hub/webhook"
	"belfry/app/input"
	"belfry/app/model"
	"belfry/views"
)

// webhookForm reads the form twice: as input for the service, and as the values to show again if it is refused.
func (r *request) webhookForm() (webhook.Input, views.WebhookForm) {
	form := views.WebhookForm{
		URL: r.FormValue("url"), Secret: r.FormValue("secret"), Filter: r.FormValue("filter"),
		Format: model.Format(r.FormValue("content_type")), IsInsecure: r.FormValue("insecure_ssl") != "",
	}
	events := r.Request().PostForm["events"]
	if r.FormValue("scope") == "all" {
		events = []string{string(model.AllEvents)}
	}
	for _, name := range events {
		form.Events = append(form.Events, model.EventKind(name))
	}
	in := webhook.Input{URL: &form.URL, Secret: form.Secret, Events: &events, Filter: r.sentField("filter"), Format: new(string(form.Format)), Insecure: &form.IsInsecure}
	r.readChatFields(&in, &form)
	r.readReminder(&in, &form.Reminder)
	return in, form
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
