package forgetest

func (gitHub) features() map[Feature]Way { return nil }

func (gitHub) newsWebhooks(*Repo, news) []webhook { return nil }

func (gitHub) isSubscribed([]string, webhook) bool { return true }

func (gitHub) olderEvents() []string { return nil }
