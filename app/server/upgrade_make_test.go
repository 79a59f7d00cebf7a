package server_test

import (
	"os"
	"path/filepath"
	"testing"

	"belfry/app/apptest"
	"belfry/app/apptest/chattest"
	"belfry/app/apptest/hooktest"
	"belfry/app/apptest/pushtest"
	"belfry/app/model"
	"belfry/db"
)

// maker fills a database through the API, the pages and the forges' webhooks.
// Each of its methods stands beside the checks that depend on it.
type maker struct {
	*apptest.App
	known    *manifest
	receiver *hooktest.Receiver
	push     *pushtest.Service
	chat     *chattest.Server
}

// The same checks run on every sample, so add to this story and leave what is in it unchanged.
func makeSample(t *testing.T) sample {
	m := maker{known: &manifest{}, receiver: hooktest.New(t), push: pushtest.New(t), chat: chattest.New(t, model.Ntfy)}
	m.App = apptest.New(t, apptest.At("2025-08-01 10:00 UTC"), apptest.Receivers(m.receiver), apptest.PushService(m.push), apptest.ChatServices(m.chat))
	for _, login := range []string{"dana", "heidi", "ivan"} {
		m.AddCollaborator(login)
	}
	m.connectWithoutTokens()
	m.addThreadToPrune()

	m.AdvanceTo("2026-03-03 19:00")
	m.addCredentials()
	m.addLinks()
	m.addAnnouncements()
	m.addLocalAnnouncements()
	m.addFuturePull()
	m.addInbox()
	m.addHeldMailAndPush()
	m.addDestination()
	m.addReminder()
	m.addThreadFacts()
	m.addMailExcerpts()
	m.addRelay()
	giteaPull := m.connectGitea()
	m.addGoneRepo(giteaPull.forge)
	ownForge := m.addOwnTokens()
	appForge := m.addGitHubApp()

	// From here the clock stands still, so that what waits for a retry goes on waiting.
	m.AdvanceTo("20:00")
	m.limitGitHubApp(appForge)
	m.addPaths()
	m.addDeferredChange(giteaPull)
	m.addDoubts()
	m.addPushRetry()
	m.addSystemMail()
	release := m.addWaitingWebhooks()
	defer release()
	m.addLeftover(ownForge)
	m.addBotMark()
	m.addRetime()

	m.known.Clock = m.Now()
	return sample{database: m.copyDatabase(), key: []byte(m.Config.SecretKey + "\n"), manifest: *m.known}
}

// copyDatabase copies the running Belfry's database, as belfry backup does.
func (m maker) copyDatabase() []byte {
	file, err := db.OpenFile(m.Config.DB)
	m.Must(err)
	defer file.Close()
	path := filepath.Join(m.T.TempDir(), "copy.db")
	m.Must(file.CopyTo(m.T.Context(), path))
	content, err := os.ReadFile(path)
	m.Must(err)
	return content
}
