//go:build e2e

package e2e

import (
	"testing"
	"time"

	"belfry/app/demo"
	"belfry/e2e/binary"
	"belfry/e2e/browser"
)

func TestMarkingABotAndFilteringItOutOfAWebhook(t *testing.T) {
	belfry := binary.New(t, binary.Env{})
	belfry.ServeWith(belfry.Command("demo", "--every=0"))
	page := browser.Start(t).Session(t, belfry.URL, browser.Options{})
	page.SignIn(demo.Admin, demo.Password)

	page.Go("/admin/people/carol")
	page.Follow(`a[href^="/admin/bots?"]`)
	page.DoubleClick(browser.Button("Mark as a bot"), 50*time.Millisecond)
	page.WaitText("carol is a bot")
	page.Fill("[name=login]", "nobody")
	page.Choose("[name=connection]", "")
	page.Click(browser.Button("Mark as a bot"))
	page.WaitText("no Belfry account")
	page.Audit()
	page.DoubleClick("#bots li:first-child button", 150*time.Millisecond)
	page.WaitText("carol is no longer a bot")

	page.Go("/webhooks/1/settings")
	page.Fill("[name=filter]", "is:unread")
	page.Follow(browser.Button("Save"))
	page.WaitText("one person's inbox")
	page.Fill("[name=filter]", "path:services/billing/internal/invoices/recurring/generated/** -is:b")
	page.WaitFor(".suggestions [role=option]")
	page.Click(`.suggestions [data-before*="is:bot"]`)
	page.Follow(browser.Button("Save"))
	page.WaitText("path:services/billing/internal/invoices/recurring/generated/** -is:bot")
	page.Audit()
}
