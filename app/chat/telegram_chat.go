package chat

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"belfry/app/model"
)

type telegramUpdate struct {
	Message      struct{ Chat telegramChat } `json:"message"`
	ChannelPost  struct{ Chat telegramChat } `json:"channel_post"`
	MyChatMember struct{ Chat telegramChat } `json:"my_chat_member"`
}

type telegramChat struct {
	ID        int64  `json:"id"`
	Title     string `json:"title"`
	FirstName string `json:"first_name"`
}

// findTelegramChat never chooses among several chats, since anyone can write to a bot.
func findTelegramChat(to model.ChatAddress, call Caller) (model.ChatAddress, error) {
	if to.Room != "" {
		return to, nil
	}
	answer, err := ask(call, telegramLabel, get(telegramMethod(to, "getUpdates")))
	if err != nil {
		return to, err
	}
	if answer.Status == http.StatusConflict {
		return to, model.Invalid("room", "another program reads this bot's messages, so Belfry cannot find the chat: give its id")
	}
	if outcome := readTelegram(answer); outcome.Fate != Taken {
		return to, outcome.refusal(telegramLabel)
	}
	updates := decode[struct{ Result []telegramUpdate }](answer).Result
	switch chats := telegramChats(updates); {
	case updates == nil: // the list was too long to be read
		return to, model.Invalid("room", "the bot has too many messages for Belfry to find the chat: give its id")
	case len(chats) == 0:
		return to, model.Invalid("room", "nobody has written to the bot lately: send it a message in Telegram, then try again")
	case len(chats) > 1:
		return to, model.Invalid("room", "more than one chat has written to the bot, so give the id of yours: %s", listTelegramChats(chats))
	default:
		to.Room = strconv.FormatInt(chats[0].ID, 10)
		return to, nil
	}
}

func telegramChats(updates []telegramUpdate) (chats []telegramChat) {
	for _, update := range updates {
		chat := cmp.Or(update.Message.Chat, update.ChannelPost.Chat, update.MyChatMember.Chat)
		if chat.ID != 0 && !slices.ContainsFunc(chats, func(c telegramChat) bool { return c.ID == chat.ID }) {
			chats = append(chats, chat)
		}
	}
	return chats
}

func listTelegramChats(chats []telegramChat) string {
	var names []string
	for _, chat := range chats[max(0, len(chats)-5):] {
		names = append(names, fmt.Sprintf("%d for %q", chat.ID, cut(cmp.Or(chat.Title, chat.FirstName), unescaped, 30)))
	}
	return strings.Join(names, ", ")
}
