package forgetest

func (gitLab) features() map[Feature]Way { return nil }

func (gitLab) newsWebhooks(*Repo, news) []webhook { return nil }

func (gitLab) isSubscribed([]string, webhook) bool { return true }

func (gitLab) olderEvents() []string { return nil }
