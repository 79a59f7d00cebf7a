package model

// ThreadKind is what a thread is. The values are stored, and are bits so that
// a set of them is one number.
type ThreadKind int

// The kinds of thread.
const (
	Issue      ThreadKind = 1
	Pull       ThreadKind = 2
	Release    ThreadKind = 4
	Discussion ThreadKind = 8
	Build      ThreadKind = 16  // the time from a failure on the default branch until it passes again
	Commit     ThreadKind = 32  // the comments on one commit
	Alert      ThreadKind = 64  // a security alert
	Deployment ThreadKind = 128 // one that needs an approval
	Other      ThreadKind = 256 // anything else in a person's inbox on a forge, such as an invitation
)

var threadKinds = map[ThreadKind]struct {
	name, segment string
	readAs        ThreadKind
}{
	Issue:      {"issue", "issues", Issue},
	Pull:       {"pull_request", "pull", Pull},
	Release:    {"release", "releases", Release},
	Discussion: {"discussion", "discussions", Issue},
	Build:      {"build", "builds", Pull},
	Commit:     {"commit", "commits", Pull},
	Alert:      {"alert", "alerts", 0},
	Deployment: {"deployment", "deployments", Pull},
	Other:      {"other", "other", 0},
}

// ThreadKindList lists every kind.
var ThreadKindList = []ThreadKind{Issue, Pull, Release, Discussion, Build, Commit, Alert, Deployment, Other}

func (k ThreadKind) String() string { return threadKinds[max(k, Issue)].name }

// Segment stands between the repository and the number in a thread's path.
func (k ThreadKind) Segment() string { return threadKinds[k].segment }

// ThreadKinds is a set of kinds.
type ThreadKinds int

const (
	// AccessKinds are the kinds for which forges grant access.
	AccessKinds = ThreadKinds(Issue | Pull | Release)
	// WatchableKinds are the kinds that a watch can name.
	WatchableKinds = ThreadKinds(Issue | Pull | Release | Discussion | Build)
)

// Has tells whether kind is in the set.
func (s ThreadKinds) Has(kind ThreadKind) bool { return s&ThreadKinds(kind) != 0 }

// Grants tells whether access to these kinds lets someone read a thread. Discussions go with issues,
// and whatever is about code goes with pull requests. Alerts are for a repository's administrators
// alone. The view thread_readers has the same rule.
func (s ThreadKinds) Grants(kind ThreadKind) bool { return s.Has(kind.ReadAs()) }

// ReadAs is the kind to which someone needs access to read a thread of this kind.
func (k ThreadKind) ReadAs() ThreadKind { return threadKinds[k].readAs }
