package model

// Notice is Belfry's message to an administrator that something needs their attention.
type Notice struct {
	ID        int64
	Topic     string // what it is about, such as "webhook:7"; a topic has one notice at a time
	Message   string
	Path      string // the page where it can be fixed
	CreatedAt Time
}
