package model

// OpenLine is what the reading pane knows of its reader's line. Only Thread is set if they have none.
type OpenLine struct {
	Thread    Thread
	Box       Box
	IsSaved   bool
	LastEvent EventID
	// FirstUnread is where the reader left off. It has no id if they had read everything.
	FirstUnread Event
}

// PaneVersion is what an open reading pane compares to find out that it is out of date.
type PaneVersion struct {
	Thread    ThreadID
	LastEvent EventID // of the reader's line
	// Heads are the head that was stored when the pane was drawn, and the one that it shows. The forge may have given it a newer one.
	Heads []string
}

// PaneNews is what has happened since a reading pane was drawn.
type PaneNews struct {
	Notifications int64
	HasNewHead    bool
	IsGone        bool // deleted, or no longer the reader's to read
}
