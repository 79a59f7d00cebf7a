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
}

func (p panePages) addRoutes(r routes) {
	r.pages.GET("/notifications/thread/:id", p.showPane)
	r.pages.POST("/notifications/thread/:id/reply", p.reply)
}

// showPane marks the line read, unless only the text is asked for. Like openLine it is a GET, so that a line is a plain link.
func (p panePages) showPane(r *request) error {
	part, open := r.QueryParam(views.PanePart), p.inboxes.OpenLine
	if part == views.PartText {
		open = p.inboxes.LineAsOpened
	}
	line, err := open(r.Ctx, r.User(), model.ThreadID(r.ID("id")), r.leftOffAt())
	if err != nil {
		return err
	}
	page, err := p.panePage(r, line, part == views.PartPane || r.QueryParam("text") == "later")
	if err != nil {
		return err
	}
	switch chrome := (views.Chrome{User: r.User(), Now: r.site.now()}); part {
	case views.PartPane:
		return r.renderPart(http.StatusOK, views.Pane(chrome, page))
	case views.PartText:
		return r.renderPart(http.StatusOK, views.PaneText(chrome, page))
	default:
		return r.renderPaneAlone(page)
	}
}

func (r *request) renderPaneAlone(page views.PanePage) error {
	return r.render(formStatus(page.Err), views.PaneAlone(r.chrome(page.Title(), "inbox"), page))
}

// renderPart answers the pane's script, which tells the answer from an error page by its header.
func (r *request) renderPart(status int, part templ.Component) error {
	r.Response().Header().Set("Belfry-Part", r.QueryParam(views.PanePart))
	return r.render(status, part)
}

// leftOffAt is the event that was the first unread when the pane was opened.
func (r *request) leftOffAt() model.EventID {
	id, _ := strconv.ParseInt(r.QueryParam("from"), 10, 64) // anything else names no event
	return model.EventID(id)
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
	case isTextLater:
		page.Text = views.TextLater
	default:
		page.Text = views.TextRead
		if page.Conversation, err = p.conversations.ReadConversation(r.Ctx, r.User(), line.Thread.ID); isForgeRefusal(err) {
			page.Text, page.TextErr, page.Conversation, err = views.TextFailed, err, model.Conversation{}, nil
		}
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
