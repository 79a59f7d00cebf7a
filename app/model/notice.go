package model

// NoticeID identifies one person's copy of a notice.
type NoticeID = ID[Notice]

// Notice is Belfry's message to someone that something needs their attention.
type Notice struct {
	ID        int64
	Topic     string // the matter, such as "webhook:7"; a topic has one notice at a time
	About     NoticeSubject
	Message   string
	Path      string // the page where it can be fixed
	CreatedAt Time
}

// NoticeSubject is what a notice is about, if anything, and is deleted with. A notice about a
// webhook is for those who administer that, and one about a token or a destination is for User, its owner.
// Any other is for Belfry's administrators.
type NoticeSubject struct {
	Webhook     WebhookID
	Connection  ConnectionID
	User        UserID
	Token       ForgeTokenID
	Destination DestinationID
}
