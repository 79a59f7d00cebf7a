package cli_test

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"belfry/app/apptest"
	"belfry/app/apptest/loopback"
	"belfry/app/cli"
	"belfry/app/demo"
)

func TestTheDemoGivesAReviewerAFullInboxAndLeavesTheRealDatabaseAlone(t *testing.T) {
	t.Parallel()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	address := loopback.FreeAddr(t)
	base, database := "http://"+address, filepath.Join(t.TempDir(), "real.db")
	ctx, stop := context.WithCancel(t.Context())
	output, stdout := io.Pipe()
	var stderr strings.Builder
	exit := make(chan int, 1)
	go func() {
		environ := []string{"BELFRY_ADDR=" + address, "BELFRY_DB=" + database}
		exit <- cli.Run(ctx, cli.Process{Args: []string{"demo", "--every=0"}, Environ: environ, Stdout: stdout, Stderr: &stderr})
		_ = stdout.Close()
	}()
	if greeting, _ := bufio.NewReader(output).ReadString('.'); greeting == "" {
		t.Fatal("the demo ended:", stderr.String())
	}

	jar, _ := cookiejar.New(nil)
	browser := http.Client{Jar: jar}
	signedIn, err := browser.PostForm(base+"/login", url.Values{"login": {demo.Reviewer}, "password": {demo.Password}})
	must(err)
	must(signedIn.Body.Close())
	notifications := 0
	for _, box := range []string{"inbox", "snoozed", "done"} {
		answer, err := browser.Get(base + apptest.Notifications + "?limit=200&box=" + box)
		must(err)
		var inbox apptest.Inbox
		must(json.NewDecoder(answer.Body).Decode(&inbox))
		must(answer.Body.Close())
		if len(inbox.Items) == 0 {
			t.Errorf("nothing is in %s", box)
		}
		for _, line := range inbox.Items {
			notifications += line.Count
		}
	}
	if notifications < 170 || notifications > 230 {
		t.Errorf("the reviewer has %d notifications, want about 200", notifications)
	}
	answer, err := browser.Get(base + "/api/user/reviews")
	must(err)
	reviews, err := io.ReadAll(answer.Body)
	must(errors.Join(err, answer.Body.Close()))
	for _, fact := range []string{`"taken_by":"carol"`, `"draft":true,"labels":["performance"],"base":"main"`, `"changed_since_review":[{`} {
		if !strings.Contains(string(reviews), fact) {
			t.Errorf("Reviews lacks %s", fact)
		}
	}

	browser.CloseIdleConnections()
	stop()
	if code := <-exit; code != 0 || stderr.Len() > 0 {
		t.Errorf("exit code %d: %s", code, stderr.String())
	}
	if _, err := os.Stat(database); err == nil {
		t.Error("the demo wrote to BELFRY_DB")
	}
}
