package demo

import "belfry/app/model"

// All of these are samples: the people, the company and the work are made up.

// Org is the sample organization.
const Org = "acme"

// Who a visitor signs in as. Every sample account has the same password.
const (
	Reviewer = "bob"
	Admin    = "alice"
	Password = "sample-password"
)

const (
	bot       = "deps-bot"
	traveller = "goran" // who is away
)

var colleagues = []string{Admin, "carol", "dinesh", "emma", "farah"}

var teams = map[string][]string{
	"backend":  {Reviewer, "carol", "dinesh"},
	"frontend": {Admin, "emma", "farah"},
}

type sampleRepo struct {
	name      string
	isPrivate bool
	pulls     []string
	issues    []string
	bumps     []string
	releases  []string
}

var repos = []sampleRepo{
	{
		name: "api", isPrivate: true,
		pulls: []string{
			"Add rate limits to the public endpoints", "Retry card charges that time out", "Paginate the audit log by cursor",
			"Drop the legacy session table", "Return 409 when an order changes during checkout", "Cache tax rates for an hour",
			"Move invoice PDFs to a background job", "Validate postcodes against the carrier's list", "Index orders by customer and date",
			"Rotate signing keys without downtime", "Round refunds in the customer's currency", "Trace slow queries in staging",
			"Accept idempotency keys on POST /orders", "Stop logging full addresses",
		},
		issues: []string{
			"Refunds over 30 days old fail with a 500", "Search ignores accented letters", "Export times out for large accounts",
			"Stock goes negative when two orders race", "Document the error codes",
		},
		bumps:    []string{"Update pgx to 5.7.4", "Update the payment SDK to 81.2"},
		releases: []string{"Cursor paging and faster exports"},
	},
	{
		name: "storefront", isPrivate: true,
		pulls: []string{
			"Keep the basket when a session expires", "Load product images lazily", "Add a dark theme to the account pages",
			"Fix the focus trap in the size picker", "Show delivery dates before checkout", "Translate the returns form",
			"Replace the date picker with the native one", "Preload the next page of results", "Split the checkout bundle",
		},
		issues: []string{
			"The basket button is hidden on small phones", "Prices flicker while the currency loads",
			"Screen readers skip the discount field", "Back from payment loses the address",
		},
		bumps:    []string{"Update Vite to 6.2.1", "Update Playwright to 1.51"},
		releases: []string{"A faster checkout"},
	},
	{
		name: "infra", isPrivate: true,
		pulls: []string{
			"Raise the connection limit on the primary", "Alert when the queue is older than five minutes", "Run backups from the replica",
			"Give preview environments their own database", "Pin base images by digest", "Move cron jobs to the scheduler",
		},
		issues: []string{"The staging certificate expires on Friday", "Deploys take twelve minutes", "Rehearse a restore from backup"},
		bumps:  []string{"Update the Postgres image to 17.4"},
	},
	{
		name: "cli",
		pulls: []string{
			"Add --json to every list command", "Complete order numbers in zsh", "Read the token from the system keychain",
			"Exit with 2 on a usage error", "Build for Windows on ARM",
		},
		issues:   []string{"Login hangs behind a proxy", "Colours are unreadable on a light terminal"},
		bumps:    []string{"Update Go to 1.24.1"},
		releases: []string{"JSON output and shell completion"},
	},
	{
		name:   "handbook",
		pulls:  []string{"Rewrite the on-call guide", "Describe how we review pull requests", "Add the March incident report"},
		issues: []string{"The set-up steps skip the database"},
	},
}

var remarks = []string{
	"I tried this on staging and it behaves as described.",
	"Could we add a test for the empty case?",
	"This will need a line in the release notes.",
	"I can reproduce it, but only with a cold cache.",
	"Pushed a smaller version. The old one did too much.",
	"Is it safe to roll back once this has run?",
	"Support has heard about this twice this week.",
	"The numbers look good: p95 went from `410ms` to `95ms`.",
}

var questions = []string{
	"@" + Reviewer + " you know this part best. Is there a reason for the old behaviour?",
	"@" + Reviewer + " does this clash with your migration?",
	"@" + Org + "/backend any objections before this goes out?",
}

const urgentQuestion = "> Reproduced on staging\n\n@" + Reviewer + " prod is double-charging, can we ship this by 3pm?\n\n" +
	"```\n11:02:07 charge order=88214 attempt=1 timeout\n11:02:09 charge order=88214 attempt=2 ok\n```"

var outcomes = []model.CheckState{model.CheckSuccess, model.CheckSuccess, model.CheckSuccess, model.CheckFailure, model.CheckPending}
