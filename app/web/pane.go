package web

import (
	"math"
	"net/http"
	"strconv"

	"github.com/a-h/templ"

	"belfry/app/hub/access"
	"belfry/app/hub/browse"
	"belfry/app/hub/conversation"
	"belfry/app/hub/inbox"
	"belfry/app/hub/local"
	"belfry/app/hub/paths"
	"belfry/app/model"
	"belfry/views"
)

// paneTimeline is how many of a thread's stored events, the newest, a pane shows.
const paneTimeline = 100

// panePages are the reading pane and its reply box.
type panePages struct {
	inboxes       *inbox.Inboxes
	local         *local.Local
	catalog       *browse.Catalog
	conversations *conversation.Conversations
	paths         *paths.PathReader
}

func (p panePages) addRoutes(r routes) {
	r.pages.GET("/notifications/thread/:id", p.showPane)
	r.pages.POST("/notifications/thread/:id/read", p.markShown)
	r.pages.POST("/notifications/thread/:id/reply", p.reply)
}

// showPane draws a part of the pane, or its own page. That marks the line read, although it is a GET, so that a line can be a plain link.
func (p panePages) showPane(r *request) error {
	line, err := p.inboxes.OpenLine(r.Ctx, r.User(), model.ThreadID(r.ID("id")), r.eventIn("from"))
	if err != nil {
		return err
	}
	part := r.QueryParam(views.PanePart)
	if part == views.PartFiles {
		return p.showFiles(r, line.Thread)
	}
	page, err := p.panePage(r, line, part == views.PartPane || r.QueryParam("text") == "later")
	if err != nil {
		return err
	}
	switch chrome := r.partChrome(); part {
	case views.PartPane:
		return r.renderPart(http.StatusOK, views.Pane(chrome, page))
	case views.PartText:
		return r.renderPart(http.StatusOK, views.PaneText(chrome, page))
	}
	if _, err := p.inboxes.ReadShown(r.Ctx, r.User(), line.Thread.ID, line.LastEvent); err != nil {
		return err
	}
	return r.renderPaneAlone(page)
}

// showFiles answers the row of files that waits for its list. It has no content while the row would stay as it is.
func (p panePages) showFiles(r *request, pull model.Thread) error {
	files, err := p.paths.WantFiles(r.Ctx, r.User(), pull.ID)
	if err != nil {
		return err
	}
	if files.AreComing && r.QueryParam(views.FilesFault) == strconv.FormatBool(files.Fault != "") {
		return r.NoContent(http.StatusNoContent)
	}
	return r.renderPart(http.StatusOK, views.PaneFiles(views.FilesRow{StoredFiles: files, Pull: pull, HasRoom: r.QueryParam(views.FilesHasRoom) == "true"}))
}

// markShown marks a line read once the pane beside the list has drawn it.
func (p panePages) markShown(r *request) error {
	if _, err := p.inboxes.ReadShown(r.Ctx, r.User(), model.ThreadID(r.ID("id")), r.eventIn("event")); err != nil {
		return err
	}
	return r.NoContent(http.StatusNoContent)
}

func (r *request) renderPaneAlone(page views.PanePage) error {
	return r.render(formStatus(page.Err), views.PaneAlone(r.chrome(page.Title(), views.InInbox), page))
}

// renderPart answers the pane's script, which tells the answer from an error page by its header.
func (r *request) renderPart(status int, part templ.Component) error {
	r.Response().Header().Set("Belfry-Part", r.QueryParam(views.PanePart))
	return r.render(status, part)
}

// eventIn is the event that a parameter of the address names.
func (r *request) eventIn(name string) model.EventID {
	return model.EventID(numberOrZero(r.QueryParam(name)))
}

// panePage reads what is stored and then, unless the page will ask for that later, the whole text from the forge.
func (p panePages) panePage(r *request, line model.OpenLine, isTextLater bool) (page views.PanePage, err error) {
	page.Line = line
	if page.List, _, err = r.inboxView(); err != nil {
		return page, err
	}
	if page.List.List.Through == 0 { // Its Done must still spare what arrives from now on.
		if page.List.List.Through, err = p.inboxes.InboxNewest(r.Ctx, r.User()); err != nil {
			return page, err
		}
	}
	if page.ThreadOverview, err = p.catalog.ThreadOverview(r.Ctx, r.User(), refOf(line.Thread), model.Paging{Before: math.MaxInt64, Limit: paneTimeline}); err != nil {
		return page, err
	}
	if page.Own, err = p.conversations.OwnTokenFor(r.Ctx, r.User(), line.Thread); err != nil {
		return page, err
	}
	switch {
	case page.Own.ID == 0 || page.Own.IsRefused || !conversation.Readable(page.Own.Connection.Kind, line.Thread):
		page.Text = views.TextStored
		page.Files, err = p.paths.WantFiles(r.Ctx, r.User(), line.Thread.ID)
		return page, err
	case isTextLater:
		page.Text = views.TextLater
	default:
		page.Text = views.TextRead
		if page.Conversation, err = p.conversations.ReadConversation(r.Ctx, r.User(), line.Thread.ID); isForgeRefusal(err) {
			page.Text, page.TextErr, page.Conversation, err = views.TextFailed, err, model.Conversation{}, nil
		}
	}
	if err == nil {
		page.Files, err = p.paths.StoredFiles(r.Ctx, r.User(), line.Thread.ID)
	}
	return page, err
}

func refOf(thread model.Thread) access.ThreadRef {
	return access.ThreadRef{Repo: thread.Repo.Slug, Kind: thread.Kind, Number: thread.Number}
}

// isForgeRefusal is isRefusal for what needs a forge, which may also be down.
func isForgeRefusal(err error) bool {
	return isRefusal(err) || model.KindOf(err) == model.KindForgeFailed
}
