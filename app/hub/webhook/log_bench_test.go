package webhook_test

import (
	"fmt"
	"net/url"
	"testing"

	"belfry/app/apptest"
)

// A month of one webhook: 500,000 deliveries in 1,000 repositories, of which 1 in 50 has failed.
// A tenth of them are about a #1, and every other payload has a forge's id.
const fillLog = `
WITH RECURSIVE n(i) AS (SELECT 1001 UNION ALL SELECT i + 1 FROM n WHERE i < 501000)
INSERT INTO webhook_payloads (id, name, message, body, repo_name, thread_ref)
SELECT i, 'evt_' || i, 'A line of the log', zeroblob(600), 'acme/repo' || (i / 10 % 1000), '#' || iif(i % 10 = 0, 1, i % 4999) FROM n;
INSERT INTO relayed_payloads (payload_id, forge_delivery, headers) SELECT id, 'forge-' || id, '{}' FROM webhook_payloads WHERE id % 2 = 0;
INSERT INTO webhook_deliveries (id, webhook_id, payload_id, event, status, is_redelivery, created_at, finished_at)
SELECT id, 1, id, iif(id < 1010, 'pr:merged', 'comment:created'), iif(id % 50 = 0, 'failed', 'delivered'), 0, 4e12, 4e12 FROM webhook_payloads WHERE id > 1000`

func BenchmarkSearchOfAMonthsLog(b *testing.B) {
	app, _, hook := apptest.NewWithWebhook(b)
	_, err := app.SQL().Exec(fillLog)
	app.Must(err)
	for _, search := range [][2]string{
		{"q", ""}, {"q", "pr:merged"}, {"q", "comment:created"}, {"q", "dlv_2000_2000"}, {"q", "evt_2000"}, {"q", "forge-2000"},
		{"q", "#12"}, {"q", "repo7#1"}, {"q", "#1"}, {"status", "failed"},
	} {
		b.Run(fmt.Sprint(search), func(b *testing.B) {
			for b.Loop() {
				app.As("alice").Get(hook.API()+"/deliveries?"+search[0]+"="+url.QueryEscape(search[1])).Want(200, "dlv_")
			}
		})
	}
}
