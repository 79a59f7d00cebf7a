package model

// Conversation is a thread as its forge has it now, read with the reader's own token. Only its files are ever stored.
type Conversation struct {
	// Thread is the stored thread, with the forge's present title, state, labels, branches, size and head.
	Thread      Thread
	Author      string
	Description string // Markdown
	Notes       []Note // oldest first
	// These are a pull request's. If the forge refused one of them, its error says why, in words for the reader.
	Checks                  []CheckResult
	Files                   ChangedFiles
	ChecksError, FilesError string
}

// Note is a comment or a review, with its whole text.
type Note struct {
	ForgeID    int64
	Author     Person // only its Login
	At         Time
	Body       string // Markdown
	URL        string
	Verdict    Verdict // only of a review
	IsInternal bool
	Mentions   Mentions
	Place      LinePlace // only of a comment on a line of code
}

// LinePlace is the line of a file that a comment is about. Line is zero if the forge does not say, or that line is gone.
type LinePlace struct {
	Path string
	Line int64
}

// Reply is a comment or, if it has a verdict, a review that someone sends to a forge as themselves.
type Reply struct {
	Verdict Verdict
	Body    string
	// HeadSHA is the head that the reviewer was shown.
	HeadSHA string
	// SeenUntil, if set, is the date of the newest comment or review that its sender was shown, by the forge's clock.
	SeenUntil Time
}

// SentReply is a reply that the forge has taken.
type SentReply struct {
	ForgeID int64  // zero if the forge gave none
	URL     string // of the reply on the forge, or else of its thread
	// IsRepeat is set if an earlier try had posted it, so that this one posted nothing.
	IsRepeat bool
}
