package web

import (
	"net/url"
	"strings"

	"belfry/app/chat"
	"belfry/app/hub/notify"
	"belfry/app/input"
	"belfry/app/model"
	"belfry/views"
)

// destinationPages are where people add and manage the places at which they get chat messages.
type destinationPages struct {
	notifier *notify.Notifier
}

func (p destinationPages) addRoutes(r routes) {
	page, back := r.pages.Under(model.DestinationsPath), backTo(model.DestinationsPath)
	page.GET("", func(r *request) error { return p.showDestinations(r, nil) })
	page.POST("", func(r *request) error { return p.addDestination(r, r.FormValue("kind")) })
	page.POST("/slack", func(r *request) error { return p.addDestination(r, string(model.SlackDM)) })
	page.POST("/:id/test", removal(back, func(r *request) error { return p.sendTest(r, r.destinationID(), "") }))
	page.POST("/:id/switch", removal(back, p.saveSwitch))
	page.POST("/:id/address", removal(back, p.saveAddress))
	page.POST("/:id/delete", removal(back, p.removeDestination))
}

func (r *request) destinationID() model.DestinationID { return model.DestinationID(r.ID("id")) }

func (p destinationPages) showDestinations(r *request, refusal error) (err error) {
	form, status := r.refusal(refusal)
	page := views.DestinationsPage{RefusedForm: form, RefusedID: r.destinationID(), Adding: r.serviceBeingAdded()}
	if page.Destinations, err = p.notifier.Destinations(r.Ctx, r.User()); err != nil {
		return err
	}
	if page.SlackBot, err = p.notifier.SlackBot(r.Ctx); err != nil {
		return err
	}
	return r.render(status, views.Destinations(r.chrome("Chat", views.InSettings), page))
}

// serviceBeingAdded is the service whose form is open, if any. An action on a destination leaves that form open, with its text.
func (r *request) serviceBeingAdded() *chat.Service {
	kind := r.FormValue("kind")
	if from, err := url.Parse(r.Request().Referer()); err == nil && r.destinationID() != 0 {
		kind = from.Query().Get("kind")
	}
	if service := chat.Of(model.ChatKind(kind)); service != nil && !service.UsesBot {
		return service
	}
	return nil
}

func (p destinationPages) finish(r *request, err error, message string) error {
	next := model.DestinationsPath
	if service := r.serviceBeingAdded(); service != nil && r.destinationID() != 0 {
		next += "?kind=" + string(service.Kind)
	}
	return r.finishForm(err, func(err error) error { return p.showDestinations(r, err) }, next, message)
}

// typedAddress leaves out the parts that were left empty.
func (r *request) typedAddress() notify.DestinationInput {
	typed := func(name string) *string {
		if value := strings.TrimSpace(r.Request().PostFormValue(name)); value != "" {
			return &value
		}
		return nil
	}
	return notify.DestinationInput{Name: r.sentField("name"), URL: typed("url"), Token: typed("token"), Room: (*input.ChatRoom)(typed("room"))}
}

func (p destinationPages) addDestination(r *request, kind string) error {
	destination, err := p.notifier.AddDestination(r.Ctx, r.User(), kind, r.typedAddress())
	if err != nil {
		return p.finish(r, err, "")
	}
	return p.sendTest(r, destination.ID, destination.Name+" is added. ")
}

// sendTest leads back to the page, where the destination says why a test has failed.
func (p destinationPages) sendTest(r *request, id model.DestinationID, before string) error {
	err := p.notifier.TestDestination(r.Ctx, r.User(), id)
	if isInvalid(err) {
		return p.finish(r, nil, before+"The test was not delivered.")
	}
	return p.finish(r, err, before+"The test was delivered.")
}

func (p destinationPages) saveSwitch(r *request) error {
	var in notify.DestinationInput
	setting, err := input.Choose("setting", r.FormValue("setting"), "active", "show_private", "excerpts")
	if err != nil {
		return p.finish(r, err, "")
	}
	switch isOn := r.isTicked(setting); setting {
	case "active":
		in.IsActive = &isOn
	case "show_private":
		in.ShowsPrivate = &isOn
	default:
		in.HasExcerpts = &isOn
	}
	_, err = p.notifier.EditDestination(r.Ctx, r.User(), r.destinationID(), in)
	return p.finish(r, err, "Saved.")
}

func (p destinationPages) saveAddress(r *request) error {
	_, err := p.notifier.EditDestination(r.Ctx, r.User(), r.destinationID(), r.typedAddress())
	return p.finish(r, err, "Saved.")
}

func (p destinationPages) removeDestination(r *request) error {
	destination, err := p.notifier.Destination(r.Ctx, r.User(), r.destinationID())
	if err != nil {
		return err
	}
	if err := r.confirm(views.RemoveDestinationQuestion(destination)); err != nil {
		return err
	}
	return p.finish(r, p.notifier.RemoveDestination(r.Ctx, r.User(), destination.ID), destination.Name+" is removed.")
}
