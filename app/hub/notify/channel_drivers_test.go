package notify_test

import (
	"fmt"
	"strings"
	"testing"

	"belfry/app/apptest"
	"belfry/app/apptest/chattest"
	"belfry/app/apptest/pushtest"
	"belfry/app/apptest/smtptest"
	"belfry/app/model"
	"belfry/app/rules"
)

// driver reaches bob on one channel, and knows how that channel words what differs.
type driver struct {
	configure  apptest.Option
	addAddress func(bob apptest.Client)
	received   func(*apptest.App) []string // the text of each message, oldest first
	updates    func(n int) string          // how a message about one thread counts its news
	reminder   string                      // what a reminder of one request says
}

func andMore(n int) string { return fmt.Sprintf("(and %d more)", n-1) }

var drivers = map[model.Channel]func(*testing.T) driver{
	model.Email: func(*testing.T) driver {
		return driver{
			configure: func(*apptest.App) {}, addAddress: func(apptest.Client) {},
			received: func(app *apptest.App) []string {
				return model.Map(app.SMTP.To("bob@example.com"), func(m smtptest.Mail) string { return m.Text })
			},
			updates: func(n int) string { return fmt.Sprint(n, " updates") }, reminder: "1 pull request waits",
		}
	},
	model.Push: func(t *testing.T) driver {
		service := pushtest.New(t)
		browser := service.Browser()
		return driver{
			configure: apptest.PushService(service), addAddress: func(bob apptest.Client) { bob.AddBrowser(browser) },
			received: func(*apptest.App) []string { return model.Map(browser.Pushes(), pushtest.Push.Text) },
			updates:  andMore, reminder: "A review request waits",
		}
	},
	model.Chat: func(t *testing.T) driver {
		service := chattest.New(t, model.Ntfy)
		return driver{
			configure: apptest.ChatServices(service), addAddress: func(bob apptest.Client) { bob.AddDestination(model.Ntfy, service, nil) },
			received: func(*apptest.App) []string {
				return model.Map(service.Messages(), func(m chattest.Message) string { return m.Text })
			},
			updates: andMore, reminder: "A review request waits",
		}
	},
}

// everywhere is a Belfry at three on a Tuesday morning in Berlin, in which bob has an address on every channel.
// Each of its checks holds for all of them.
type everywhere struct {
	*apptest.App
	alice, bob apptest.Client
	drivers    map[*rules.Channel]driver
}

func newEverywhere(t *testing.T) everywhere {
	t.Helper()
	e, options := everywhere{drivers: map[*rules.Channel]driver{}}, []apptest.Option{apptest.At("2026-03-03 03:00 Europe/Berlin")}
	for _, channel := range rules.Channels {
		start, found := drivers[channel.Name]
		if !found {
			t.Fatalf("the channel %s has no driver", channel.Name)
		}
		e.drivers[channel] = start(t)
		options = append(options, e.drivers[channel].configure)
	}
	e.App = apptest.New(t, options...)
	e.alice, e.bob = e.As("alice"), e.As("bob")
	for _, d := range e.drivers {
		d.addAddress(e.bob)
	}
	return e
}

// ask opens a pull request and asks bob to review it.
func (e everywhere) ask() apptest.Thread { return e.alice.OpenPull("Limits").RequestReview("bob") }

func (e everywhere) prefer(event, mode string) {
	e.T.Helper()
	for channel := range e.drivers {
		e.bob.Prefer(event, string(channel.Name), mode)
	}
}

func (e everywhere) pause(kind, until string) apptest.Response {
	e.T.Helper()
	return e.bob.Put(apptest.Notifications+"/"+kind, apptest.JSON{"until": until})
}

// wantMessages does the work that is due, and checks that bob has had exactly n messages, the last of which says each of the texts once.
func (e everywhere) wantMessages(n int, texts ...string) {
	e.T.Helper()
	e.wantWorded(n, func(driver) []string { return texts })
}

// wantUpdates checks that the last of n messages counts so many updates to one thread.
func (e everywhere) wantUpdates(n, updates int) {
	e.T.Helper()
	e.wantWorded(n, func(d driver) []string { return []string{d.updates(updates)} })
}

// wantReminder checks that the last of n messages is a reminder of the request on #1.
func (e everywhere) wantReminder(n int) {
	e.T.Helper()
	e.wantWorded(n, func(d driver) []string { return []string{d.reminder, "alice asked you to review #1"} })
}

func (e everywhere) wantWorded(n int, texts func(driver) []string) {
	e.T.Helper()
	e.Settle()
	for _, channel := range rules.Channels {
		got := e.drivers[channel].received(e.App)
		if len(got) != n {
			e.T.Fatalf("want %d messages by %s, got %d: %q", n, channel.Word, len(got), got)
		}
		for _, text := range texts(e.drivers[channel]) {
			if strings.Count(got[n-1], text) != 1 {
				e.T.Fatalf("the %s message does not say %q once:\n%s", channel.Word, text, got[n-1])
			}
		}
	}
}

// wantLog checks the status and the sentence of bob's newest delivery on each channel.
func (e everywhere) wantLog(status, detail string) {
	e.T.Helper()
	for _, channel := range rules.Channels {
		e.WantDelivery("bob", string(channel.Name), status, wordedFor(string(channel.Name), detail))
	}
}

// wordedFor puts the channel's word in place of CHANNEL.
func wordedFor(channel, detail string) string {
	return strings.ReplaceAll(detail, "CHANNEL", rules.ChannelOf(model.Channel(channel)).Word)
}
