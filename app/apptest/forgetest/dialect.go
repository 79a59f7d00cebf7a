package forgetest

import (
	"net/http"

	"belfry/app/model"
)

// dialect is how one kind of forge speaks of the model, which is the same for all. Its
// methods run under the forge's lock, and after the model has changed.
type dialect interface {
	routes()
	// features says what this forge has, and by which ways it tells of each.
	features() map[Feature]Way
	// webhooks gives the requests that tell of an event on an issue or a pull request. It is
	// not asked about an event whose feature the forge does not tell of ByWebhook.
	webhooks(thread *Thread, e event) []webhook
	// newsWebhooks does the same for anything else that happens in a repository.
	newsWebhooks(repo *Repo, n news) []webhook
	membershipWebhooks(org *Org, change accessChange) []webhook
	// isSubscribed tells whether a hook that asked for these events gets a webhook.
	isSubscribed(events []string, w webhook) bool
	// olderEvents is what a hook asked for before Belfry followed the default branch.
	olderEvents() []string
	eventHeader() string
	sign(header http.Header, body []byte, secret string)

	// scopes are those that a person's own token needs.
	scopes() []string
	// checkScopes gives the body of a 403 if a token may not make a request. It may set headers either way.
	checkScopes(header http.Header, r *http.Request, token *OwnToken) object
	// notify and notifyOfNews put what has happened into people's inboxes on the forge.
	notify(thread *Thread, e event)
	notifyOfNews(repo *Repo, n news)
	markRead(n *notification)
}

func dialectOf(kind model.ForgeKind, f *Forge) dialect {
	return map[model.ForgeKind]dialect{model.GitHub: gitHub{f}, model.Gitea: gitea{f}, model.GitLab: gitLab{f}}[kind]
}

// news is one of *push, runNews, jobNews, *status, *release, discussionNews,
// *commitComment, *Alert, *Deployment and repoDeletion.
type news interface{ feature() Feature }

// Way is a set of ways in which Belfry can learn of something.
type Way int

// The ways.
const (
	ByWebhook Way = 1 << iota
	ByCatchUp
	BothWays = ByWebhook | ByCatchUp
)

// Feature is something that a forge may lack, or may not tell of.
type Feature string

// The features. What is not among them, every forge tells of in both ways.
const (
	Drafts          Feature = "drafts"
	Labels          Feature = "labels"
	Sizes           Feature = "the size of a pull request"
	PullPushes      Feature = "pushes to a pull request"
	ChangeRequests  Feature = "requests for changes"
	LineReviews     Feature = "reviews that only comment"
	Dismissals      Feature = "dismissed reviews"
	Unassigning     Feature = "unassigning"
	Reopening       Feature = "reopening"
	CommentDeletion Feature = "deleted comments"
	PullDeletion    Feature = "deleted pull requests"
	RepoDeletion    Feature = "deleted repositories"
	Moves           Feature = "moved issues"
	MergeQueue      Feature = "a merge queue"
	Pushes          Feature = "pushes to a branch"
	Pushers         Feature = "who pushed to a branch" // a merge aside, whose pull request says
	Statuses        Feature = "commit statuses"
	Runs            Feature = "runs with jobs"
	Workflows       Feature = "several workflows on one commit"
	StartupFailures Feature = "runs that fail at startup"
	Releases        Feature = "releases"
	Discussions     Feature = "discussions"
	CommitComments  Feature = "comments on commits"
	Deployments     Feature = "deployments that wait"
	// These are also the kinds of Alert.
	DependencyAlerts Feature = "alerts about dependencies"
	CodeAlerts       Feature = "code scanning alerts"
	SecretAlerts     Feature = "secret scanning alerts"
)

// Tells reports whether a kind of forge has a feature, and tells of it in that way.
func Tells(kind model.ForgeKind, feature Feature, way Way) bool {
	return dialectOf(kind, &Forge{Kind: kind}).features()[feature]&way == way
}

// Tells is Tells for this forge's kind.
func (f *Forge) Tells(feature Feature, way Way) bool { return Tells(f.Kind, feature, way) }

// tell changes the repository, and delivers the webhooks for the news that this gave.
func (r *Repo) tell(change func() []news) {
	r.org.f.t.Helper()
	r.org.f.act(r.org, func() []webhook { return r.webhooks(change()...) })
}

// webhooks also makes the notifications.
func (r *Repo) webhooks(all ...news) (sent []webhook) {
	for _, n := range all {
		f := r.org.f
		f.dialect.notifyOfNews(r, n)
		if f.Tells(n.feature(), ByWebhook) {
			sent = append(sent, f.dialect.newsWebhooks(r, n)...)
		}
	}
	return sent
}
