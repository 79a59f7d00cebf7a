package apptest

import (
	"slices"
	"strings"
	"time"
)

// Notifications is where a person's inbox and settings are in the API.
const Notifications = "/api/user/notifications"

// Delivery is a line of the delivery log, as the API gives it.
type Delivery struct {
	ThreadID      int64 `json:"thread_id"`
	Event         string
	Channel       string
	DestinationID int64 `json:"destination_id"`
	Status        string
	Cause         string
	Detail        string
	Attempts      int
	DueAt         time.Time `json:"due_at"`
}

// Deliveries does the work that is due, and reads the first page of someone's log, newest first.
func (a *App) Deliveries(login string) []Delivery {
	a.T.Helper()
	a.Settle()
	var page struct{ Items []Delivery }
	a.As(login).Get(Notifications + "/deliveries").Into(&page)
	return page.Items
}

// WantDelivery checks the status of someone's newest delivery on a channel, and that its sentence holds detail.
func (a *App) WantDelivery(login, channel, status, detail string) Delivery {
	a.T.Helper()
	log := a.Deliveries(login)
	i := slices.IndexFunc(log, func(d Delivery) bool { return d.Channel == channel })
	if i < 0 || log[i].Status != status || !strings.Contains(log[i].Detail, detail) {
		a.T.Fatalf("%s's newest delivery by %s: want %s with %q, got the log %+v", login, channel, status, detail, log)
	}
	return log[i]
}

// SetSchedule sets hours written as "mon-fri 09:00-18:00 Europe/Berlin" or "sat,sun 22:00-06:00 UTC".
func (c Client) SetSchedule(hours string, breakThrough ...string) Response {
	c.App.T.Helper()
	parts := strings.Fields(strings.Replace(hours, "mon-fri", "mon,tue,wed,thu,fri", 1))
	start, end, _ := strings.Cut(parts[1], "-")
	return c.Put(Notifications+"/schedule", JSON{
		"days": strings.Split(parts[0], ","), "starts_at": start, "ends_at": end, "timezone": parts[2], "break_through": breakThrough,
	})
}

// Prefer sets one cell of the grid.
func (c Client) Prefer(event, channel, mode string) {
	c.App.T.Helper()
	c.Put(Notifications+"/preferences", JSON{"event": event, "channel": channel, "mode": mode})
}

// Mute mutes a subject, for good if until is empty, and returns the mute's id.
func (c Client) Mute(subject string, id int64, until string) int64 {
	c.App.T.Helper()
	return c.Post(Notifications+"/mutes", JSON{"subject_type": subject, "subject_id": id, "until": until}).ID()
}
