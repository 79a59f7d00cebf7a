package model

// Format is how a webhook's body is written.
type Format string

// The formats. Mattermost takes Slack's.
const (
	FormatJSON    Format = "json"
	FormatForm    Format = "form"
	FormatSlack   Format = "slack"
	FormatDiscord Format = "discord"
)

// AllFormats lists the formats in the order in which they are offered.
var AllFormats = []Format{FormatJSON, FormatForm, FormatSlack, FormatDiscord}

// IsChat tells whether the format is a chat service's. The path of such a
// webhook's URL is its password.
func (f Format) IsChat() bool { return f == FormatSlack || f == FormatDiscord }
