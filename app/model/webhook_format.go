package model

// Format is how a webhook's body is written: as the envelope, as the forge wrote it, or as a message to the chat service of that name.
type Format string

// The formats that code has to name. Any other is a ChatKind.
const (
	FormatJSON       Format = "json"
	FormatForm       Format = "form"
	FormatForge      Format = "forge" // a relay
	FormatSlack             = Format(Slack)
	FormatDiscord           = Format(Discord)
	FormatMattermost        = Format(Mattermost)
)

// IsChat tells whether the format is a chat service's.
func (f Format) IsChat() bool {
	return f != "" && f != FormatJSON && f != FormatForm && f != FormatForge
}

// IsImitated tells whether other receivers take the format too. They have URLs of any shape, and answer with any 2xx.
func (f Format) IsImitated() bool {
	return f == FormatSlack || f == FormatDiscord || f == FormatMattermost
}
