package jobs

import (
	"belfry/app/hub/bot"
	"belfry/db"
)

// Bots redraws the inbox lines of accounts that have become bots, or no longer are.
func Bots(bots *bot.Bots) Queue { return oneLane(db.BotQueue, bot.NextRedraw, bots.RedrawBotLines) }
