package model

// ChatKind names a chat service. The values are stored, and are those of the API.
type ChatKind string

// The kinds. What differs between them is the table in package chat.
const (
	Ntfy       ChatKind = "ntfy"
	Telegram   ChatKind = "telegram"
	Matrix     ChatKind = "matrix"
	Slack      ChatKind = "slack"
	Mattermost ChatKind = "mattermost"
	Discord    ChatKind = "discord"
	Teams      ChatKind = "teams"
	// SlackDM is a direct message from the Slack bot whose token an administrator has saved.
	SlackDM ChatKind = "slack_dm"
)

// ChatAddress is where on a service a message goes. Its URL and its token are secrets.
type ChatAddress struct {
	URL   string `json:"url,omitempty"`
	Token string `json:"token,omitempty"`
	Room  string `json:"room,omitempty"` // Telegram's chat, Matrix's room, or the Slack user whom the bot writes to
}

// ChatMessage is what a chat message says, as plain text. Any of it may come from users.
type ChatMessage struct {
	ID    string // the same on every attempt, and made only of letters, digits, - and _
	Title string // a repository, or a summary such as "News in 3 threads"
	URL   string // where the title leads, and where the items that do not fit can be found
	// Items has at least one. A service shows as many as fit, from the first, and counts the rest.
	Items []ChatItem
	More  int       // how many further items were left out before it came to the service
	Event EventKind // if it tells of one event
	At    Time      // when that happened, or when the message was put together
}

// ChatItem is one piece of news in a chat message. Only its Text is required.
type ChatItem struct {
	Text  string // the sentence
	URL   string // its own link, in a message that has several
	Quote string // an excerpt
	Note  string // a lesser line, such as why it came
}
