package model

// RepoFilter picks among the repositories that someone may read, which are listed by name.
type RepoFilter struct {
	Search  string
	Watched bool
	After   string // the last slug of the page before
}

// RepoDirectory is one page of someone's repositories.
type RepoDirectory struct {
	Orgs []OrgRepos
	Next string // the After of the next page; empty on the last
}

// OrgRepos is an organization's part of a directory.
type OrgRepos struct {
	Org            Org
	Watched        ThreadKinds
	IsAdministered bool
	Repos          []WatchedRepo
}

// WatchedRepo is a repository with what someone watches in it.
type WatchedRepo struct {
	Repo       Repo
	Watched    ThreadKinds
	IsOwn      bool        // they chose it for this repository, which outranks the rest
	OrgWatched ThreadKinds // what they watch in its organization
}

// RepoOverview is a repository as one person sees it.
type RepoOverview struct {
	WatchedRepo
	Permission      Permission
	OpenIssues      int
	OpenPulls       int
	OpenDiscussions int
	OpenBuilds      int
	// RareKinds has discussions and builds, each if the person can read any here.
	RareKinds ThreadKinds
}

// ThreadFilter picks the kinds of thread to list: of those that are open, and
// of those that are closed, merged or published.
type ThreadFilter struct{ Open, Ended ThreadKinds }

// ListedThread is a line of a repository's list.
type ListedThread struct {
	Thread   Thread
	Author   string
	Comments int64
}
