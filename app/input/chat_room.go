package input

import "encoding/json"

// ChatRoom is a room as JSON gives it: text, or a whole number, which is how Telegram writes a chat's id.
type ChatRoom string

// UnmarshalJSON refuses any other value as it would for text.
func (r *ChatRoom) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, new(int64)) == nil && string(data) != "null" {
		*r = ChatRoom(data)
		return nil
	}
	return json.Unmarshal(data, (*string)(r))
}
