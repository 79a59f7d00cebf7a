package server_test

import (
	"flag"
	"path/filepath"
	"testing"

	"belfry/app/apptest"
	"belfry/app/apptest/hooktest"
	"belfry/app/apptest/pushtest"
)

type JSON = apptest.JSON

var sampleFolder = flag.String("write-sample", "", "a new folder, such as testdata/format2, for a sample database made by this code")

func TestUpgradeFromEveryReleasedFormat(t *testing.T) {
	t.Parallel()
	folders, err := filepath.Glob("testdata/format*")
	must(t, err)
	if len(folders) == 0 {
		t.Fatal("testdata holds no sample")
	}
	for _, folder := range folders {
		t.Run(filepath.Base(folder), func(t *testing.T) {
			t.Parallel()
			s := readSample(t, folder)
			t.Run("no rows are lost", func(t *testing.T) { checkMigration(t, s) })
			checkBehavior(t, s.migrated(t))
		})
	}
}

// This keeps the code that makes a sample ready for the next release.
func TestNewSampleFillsEveryTable(t *testing.T) {
	t.Parallel()
	s := makeSample(t)
	for table, rows := range countRows(t, s.databaseFile(t)) {
		if rows == 0 {
			t.Errorf("the table %s has no rows: give it some in makeSample", table)
		}
	}
	if *sampleFolder != "" && !t.Failed() {
		s.write(t, *sampleFolder)
	}
	checkBehavior(t, s)
}

// checkBehavior gives each check a Belfry of its own, started on the sample.
func checkBehavior(t *testing.T, s sample) {
	for name, check := range map[string]func(upgraded){
		"inbox boxes and counts":     checkInbox,
		"inbox mutes":                checkMutes,
		"inbox counts follow change": checkCountsRuleOnChanges,
		"undo and snooze":            checkUndoAndSnooze,
		"sign-in, session and token": checkCredentials,
		"links":                      checkLinks,
		"idempotency key":            checkIdempotencyKey,
		"held mail and push":         checkHeldMailAndPush,
		"system mail":                checkSystemMail,
		"reminder":                   checkReminder,
		"waiting webhooks":           checkWaitingWebhooks,
		"relay of a connection":      checkRelayOfConnection,
		"deferred change":            checkDeferredChange,
		"sign-in through the forge":  checkForgeSignIn,
		"connection secrets":         checkConnectionSecrets,
		"old webhooks":               checkOldWebhooksAreNoNews,
		"old team mention":           checkTeamMentionIsNoNews,
		"ended threads":              checkEndsAreAnnouncedOnce,
		"former draft":               checkFormerDraft,
		"former head":                checkFormerHead,
		"failed suite":               checkFailedSuite,
		"future date":                checkFutureDateFreezesNothing,
		"edits":                      checkEditsTellNobody,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			check(upgrade(t, s))
		})
	}
}

// upgraded is the current Belfry on a sample's database, at the sample's time.
type upgraded struct {
	*apptest.App
	known    manifest
	receiver *hooktest.Receiver
	push     *pushtest.Service
	gitea    gitea
}

// The servers at the sample's addresses are gone, and Belfry calls none of their ports: the
// address guard refuses the old receiver and push service, and a rate limit holds back the
// sync until the connection has the address of a new forge.
func upgrade(t *testing.T, s sample) upgraded {
	u := upgraded{known: s.manifest, receiver: hooktest.New(t), push: pushtest.New(t)}
	u.App = apptest.New(t,
		apptest.FromDatabase(s.database, s.key, s.manifest.AdminToken),
		apptest.At(s.manifest.Clock.UTC().Format("2006-01-02 15:04 UTC")),
		apptest.Receivers(u.receiver), apptest.PushService(u.push),
	)
	u.Settle()
	u.gitea = moveToNewGitea(u.App)
	return u
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
