package gitlab_test

import (
	"net/http"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"belfry/app/apptest/forgetest"
	"belfry/app/forge"
	"belfry/app/model"
)

const body = `{"object_kind": "wiki_page"}`

func TestOnlyTheSecretTokenPasses(t *testing.T) {
	t.Parallel()
	token := func(token string) http.Header { return http.Header{"X-Gitlab-Token": {token}} }
	adapter.WantVerified(t, map[string]forgetest.Verification{
		"the secret":           {Header: token(forgetest.Secret), Body: body, Want: body},
		"another secret":       {Header: token(forgetest.Secret), Body: body, Secret: "another"},
		"part of the secret":   {Header: token(forgetest.Secret[:6]), Body: body},
		"more than the secret": {Header: token(forgetest.Secret + "s"), Body: body},
		"empty token":          {Header: token(""), Body: body},
		"no token":             {Body: body},
	})
}

func TestASignatureMayStandInForTheToken(t *testing.T) {
	t.Parallel()
	const key = "belfry-test-signing-key!"
	const secret = "whsec_YmVsZnJ5LXRlc3Qtc2lnbmluZy1rZXkh" // the key in base64
	sign := func(key string) string {
		signer, _ := standardwebhooks.NewWebhookRaw([]byte(key))
		signature, err := signer.Sign("d-1", time.Unix(1000, 0), []byte(body))
		if err != nil {
			t.Fatal(err)
		}
		return signature
	}
	signed := func(id, timestamp, signature string) http.Header {
		return http.Header{"Webhook-Id": {id}, "Webhook-Timestamp": {timestamp}, "Webhook-Signature": {signature}}
	}
	good := sign(key)
	adapter.WantVerified(t, map[string]forgetest.Verification{
		"signed, however long ago": {Header: signed("d-1", "1000", good), Body: body, Secret: secret, Want: body},
		"one of several":           {Header: signed("d-1", "1000", sign("old")+" "+good), Body: body, Secret: secret, Want: body},
		"a plain secret":           {Header: signed("d-1", "1000", good), Body: body, Secret: key, Want: body},
		"a secret not in base64":   {Header: signed("d-1", "1000", sign("whsec_!")), Body: body, Secret: "whsec_!", Want: body},
		"another secret":           {Header: signed("d-1", "1000", sign("another")), Body: body, Secret: secret},
		"changed body":             {Header: signed("d-1", "1000", good), Body: body + " ", Secret: secret},
		"changed id":               {Header: signed("d-2", "1000", good), Body: body, Secret: secret},
		"changed time":             {Header: signed("d-1", "1001", good), Body: body, Secret: secret},
		"another version":          {Header: signed("d-1", "1000", "v2"+good[2:]), Body: body, Secret: secret},
		"no signature":             {Header: signed("d-1", "1000", ""), Body: body, Secret: secret},
	})
}

func TestTheWebhookIDOutranksTheIdempotencyKey(t *testing.T) {
	t.Parallel()
	header := http.Header{"Webhook-Id": {"d-1"}, "Idempotency-Key": {"d-2"}}
	if got, err := adapter.Translate(header, []byte(body)); err != nil || got.ID != "d-1" {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestChangesOfAccessAskForASync(t *testing.T) {
	t.Parallel()
	cases := map[string]forgetest.Translation{}
	for event, wantsSync := range map[string]bool{
		"user_add_to_group": true, "user_update_for_group": true,
		"project_create": true, "group_rename": true, "subgroup_destroy": true,
		"user_access_request_to_group": false, "user_failed_login": false, "key_create": false,
	} {
		cases[event] = forgetest.Translation{Event: event, Payload: `{"event_name": "` + event + `"}`, NeedsSync: wantsSync}
	}
	cases["removed from a group"] = forgetest.Translation{
		Event: "user_remove_from_group", Payload: `{"event_name": "user_remove_from_group", "user_id": 7, "group_id": 3}`,
		NeedsSync: true, Removal: forge.Removal{Kind: forge.LeftGroup, PersonID: 7, OrgID: 3, TeamID: 3},
	}
	cases["removed from a project"] = forgetest.Translation{
		Event: "user_remove_from_team", Payload: `{"event_name": "user_remove_from_team", "user_id": 7, "project_id": 10}`,
		NeedsSync: true, ChangedRepo: 10, Removal: forge.Removal{Kind: forge.LeftRepo, PersonID: 7, RepoID: 10},
	}
	adapter.WantTranslated(t, cases)
}

func TestUnusedEventsChangeNothing(t *testing.T) {
	t.Parallel()
	adapter.WantTranslated(t, map[string]forgetest.Translation{
		"wiki":                  {Event: "wiki_page", Payload: merge(projectJSON, body)},
		"tag":                   {Event: "tag_push", Payload: `{"object_kind": "tag_push", "event_name": "tag_push"}`},
		"fields of other types": {Event: "build", Payload: `{"object_kind": "build", "project": []}`},
	})
}

func TestBrokenPayloadsAreRefused(t *testing.T) {
	t.Parallel()
	adapter.WantRefused(t, map[string]forgetest.Refusal{
		"empty body":       {Payload: "", Want: model.KindUnreadable},
		"cut short":        {Payload: `{"object_kind": "issue", "project": {`, Want: model.KindUnreadable},
		"a list":           {Payload: `[]`, Want: model.KindUnreadable},
		"a form":           {Payload: "payload=%7B%7D", Want: model.KindUnreadable},
		"a number as text": {Payload: merge(issueJSON, `{"object_attributes": {"iid": "1"}}`), Want: model.KindUnreadable},
		"null":             {Payload: `null`, Want: model.KindInvalid},
		"no kind":          {Payload: projectJSON, Want: model.KindInvalid},
		"no project":       {Payload: merge(issueJSON, `{"project": null}`), Want: model.KindInvalid},
		"no merge request": {Payload: merge(pullJSON, `{"object_attributes": null}`), Want: model.KindInvalid},
		"no commit":        {Payload: merge(projectJSON, `{"object_kind": "pipeline"}`), Want: model.KindInvalid},
	})
}
