package notify

import (
	"context"
	"errors"
	"fmt"

	"belfry/app/chat"
	"belfry/app/model"
	"belfry/db"
)

// The name of the bot's setting, and the topic of its notice.
const slackBotName = "slack_bot"

// storedSlackBot has no token if there is no bot.
type storedSlackBot struct {
	model.ChatAddress
	Workspace string `json:"workspace"`
}

func (s *Notifier) storedSlackBot(ctx context.Context) (storedSlackBot, error) {
	sealed, err := db.OrZero(s.db.SettingValue(ctx, slackBotName))
	if err != nil {
		return storedSlackBot{}, fmt.Errorf("read the Slack bot: %w", err)
	}
	return unsealJSON[storedSlackBot](s.keys, sealed)
}

// SlackBot is the bot that sends people direct messages in Slack, if there is one.
func (s *Notifier) SlackBot(ctx context.Context) (model.SlackBot, error) {
	bot, err := s.storedSlackBot(ctx)
	return model.SlackBot{Workspace: bot.Workspace, URL: bot.URL}, err
}

// SetSlackBot saves a bot's token, once Slack has accepted it. url is that of Slack's API, or empty for the usual one. It is for administrators.
func (s *Notifier) SetSlackBot(ctx context.Context, url, token string) (model.SlackBot, error) {
	address, workspace, err := chat.CheckSlackBot(model.ChatAddress{URL: url, Token: token}, s.chat.sender.Caller(ctx))
	if err != nil {
		return model.SlackBot{}, err
	}
	return model.SlackBot{Workspace: workspace, URL: address.URL}, s.db.Write(ctx, func(tx *db.Tx) error {
		if err := tx.SetSetting(ctx, slackBotName, sealJSON(s.keys, storedSlackBot{address, workspace})); err != nil {
			return fmt.Errorf("save the Slack bot: %w", err)
		}
		return endSlackBotNotice(ctx, tx)
	})
}

// CheckSlackBot is SlackBot, and also asks Slack whether the token still works.
func (s *Notifier) CheckSlackBot(ctx context.Context) (model.SlackBot, error) {
	bot, err := s.storedSlackBot(ctx)
	if err != nil || bot.Token == "" {
		return model.SlackBot{}, err
	}
	_, workspace, err := chat.CheckSlackBot(bot.ChatAddress, s.chat.sender.Caller(ctx))
	return model.SlackBot{Workspace: workspace, URL: bot.URL}, err
}

// RemoveSlackBot forgets the bot's token. Each destination that used it is switched off at its next message. It is for administrators.
func (s *Notifier) RemoveSlackBot(ctx context.Context) error {
	return s.db.Write(ctx, func(tx *db.Tx) error {
		if err := tx.DeleteSetting(ctx, slackBotName); err != nil {
			return fmt.Errorf("remove the Slack bot: %w", err)
		}
		return endSlackBotNotice(ctx, tx)
	})
}

func endSlackBotNotice(ctx context.Context, tx *db.Tx) error {
	return model.Wrap(tx.DeleteNotices(ctx, slackBotName), "end the notice of the Slack bot")
}

// findInSlack gives the address at which the bot reaches someone: the Slack user with their mail address. The bot's token is no part of it.
func (s *Notifier) findInSlack(ctx context.Context, user model.User, typed model.ChatAddress) (model.ChatAddress, error) {
	bot, err := s.storedSlackBot(ctx)
	switch {
	case err != nil:
		return typed, err
	case typed != model.ChatAddress{}:
		return typed, model.Invalid("kind", "%s takes no url, token or room, since Belfry finds you by your mail address", model.SlackDM)
	case bot.Token == "":
		return typed, model.Refuse(model.KindInvalid, "No administrator has saved a Slack bot token.")
	case user.Email == "":
		return typed, model.Refuse(model.KindInvalid, "Belfry finds you in Slack by your mail address, and your account has none.")
	}
	bot.Room = user.Email
	found, err := chat.Of(model.SlackDM).Complete(bot.ChatAddress, s.chat.sender.Caller(ctx))
	if refusal, ok := errors.AsType[*model.Error](err); ok { // The person has typed no field that could be at fault.
		refusal.Field = ""
	}
	return model.ChatAddress{Room: found.Room}, err
}

// sendAsSlackBot writes to a Slack user. Only an administrator can mend a token that Slack refuses, so they are told, and the message waits.
func (s *Notifier) sendAsSlackBot(ctx context.Context, slackUser string, message model.ChatMessage) (chat.Outcome, error) {
	bot, err := s.storedSlackBot(ctx)
	if err != nil || bot.Token == "" {
		return chat.Outcome{Fate: chat.Gone, Problem: "cannot be reached, since an administrator has removed Belfry's bot"}, err
	}
	bot.Room = slackUser
	outcome := s.chat.sender.Send(ctx, chat.Of(model.SlackDM), bot.ChatAddress, message)
	if outcome.Fate != chat.Unauthorized {
		return outcome, nil
	}
	notice := model.Notice{Topic: slackBotName, Path: "/admin/slack", Message: "Slack " + outcome.Problem + ". Direct messages wait until you save a new token for Belfry's bot."}
	return chat.Outcome{Fate: chat.Down, Problem: "refuses the token of Belfry's bot, and the administrators have been told"},
		s.db.Write(ctx, func(tx *db.Tx) error { return s.RaiseNotice(ctx, tx, notice) })
}
