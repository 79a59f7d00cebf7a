package forgetest

func (gitea) features() map[Feature]Way { return nil }

func (gitea) newsWebhooks(*Repo, news) []webhook { return nil }

func (gitea) isSubscribed([]string, webhook) bool { return true }

func (gitea) olderEvents() []string { return nil }
