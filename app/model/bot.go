package model

// BotMark is an administrator's word that an account is a bot.
type BotMark struct {
	ID         int64
	Connection string // its name; empty for a Belfry account
	Login      string
	PersonID   PersonID // none until the forge has named the login
	IsForgeBot bool     // the forge calls it a bot too
}
