package forgetest

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"testing"

	"belfry/app/forge"
	"belfry/app/model"
)

// Adapter runs tables of cases on one forge's adapter.
type Adapter struct {
	forge.Adapter
	Kind model.ForgeKind
}

// Verification is a request, and the payload that Verify must find in it.
type Verification struct {
	Header http.Header
	Body   string
	Secret string // the connection's; none means Secret
	Want   string // none means that the request is refused
}

// WantVerified runs each case as a subtest.
func (a Adapter) WantVerified(t *testing.T, cases map[string]Verification) {
	t.Helper()
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			var wantErr error
			if c.Want == "" {
				wantErr = forge.ErrSignature
			}
			got, err := a.Verify(c.Header, []byte(c.Body), cmp.Or(c.Secret, Secret))
			if string(got) != c.Want || !errors.Is(err, wantErr) {
				t.Errorf("got %q, %v; want %q, %v", got, err, c.Want, wantErr)
			}
		})
	}
}

// Translation is a payload, and the whole delivery that Translate must make of it.
type Translation struct {
	// Event is the delivery's, such as "issues opened". Its first word is sent
	// in the header that names the event.
	Event     string
	Payload   string
	Want      []forge.Change
	NeedsSync bool
	// ChangedRepo and Removal are the delivery's too.
	ChangedRepo int64
	Removal     forge.Removal
}

// WantTranslated runs each case as a subtest. Every change must also be valid and storable.
func (a Adapter) WantTranslated(t *testing.T, cases map[string]Translation) {
	t.Helper()
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			event, _, _ := strings.Cut(c.Event, " ")
			header, body := Request{Kind: a.Kind, Event: event, Payload: c.Payload}.Signed()
			id := cmp.Or(header.Get("X-GitHub-Delivery"), header.Get("X-Gitea-Delivery"), header.Get("Idempotency-Key"))
			want := forge.Delivery{ID: id, Event: c.Event, Changes: c.Want, NeedsSync: c.NeedsSync, ChangedRepo: c.ChangedRepo, Removal: c.Removal}
			got, err := a.Translate(header, body)
			if err != nil {
				t.Fatal(err)
			}
			if got.Changes = WithoutBodies(got.Changes...); !reflect.DeepEqual(got, want) {
				t.Errorf("\n got %s\nwant %s", encode(got), encode(want))
			}
			for _, change := range got.Changes {
				if err := change.Validate(); err != nil {
					t.Error(err)
				}
				WantStorable(t, change)
			}
		})
	}
}

// Refusal is a payload that Translate refuses, or that becomes a change which is not valid.
type Refusal struct {
	Event   string
	Payload string
	Want    model.ErrorKind
}

// WantRefused runs each case as a subtest.
func (a Adapter) WantRefused(t *testing.T, cases map[string]Refusal) {
	t.Helper()
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			delivery, err := a.Translate(Request{Kind: a.Kind, Event: c.Event, Payload: c.Payload}.Signed())
			for _, change := range delivery.Changes {
				err = errors.Join(err, change.Validate())
			}
			if err == nil || model.KindOf(err) != c.Want {
				t.Errorf("got %s, %v; want an error of kind %d", encode(delivery), err, c.Want)
			}
			if delivery.ID == "" {
				t.Error("the delivery has no id to be logged under")
			}
		})
	}
}

// WantStorable checks that a change comes back from JSON as it was, but for its whole texts, and gives that JSON.
func WantStorable(t *testing.T, change forge.Change) string {
	t.Helper()
	stored, err := json.Marshal(change)
	var back forge.Change
	if err := errors.Join(err, json.Unmarshal(stored, &back)); err != nil || !reflect.DeepEqual(WithoutBodies(back), WithoutBodies(change)) {
		t.Errorf("%+v came back as %+v, %v", change, back, err)
	}
	return string(stored)
}

// WithoutBodies is the changes without their whole texts, and without the other parts that only excerpts need.
func WithoutBodies(changes ...forge.Change) []forge.Change {
	changes = slices.Clone(changes)
	for i := range changes {
		changes[i].Thread.Body, changes[i].Note.Body, changes[i].Note.Place = "", "", model.LinePlace{}
		changes[i].Note.Writing, changes[i].Notes = forge.Writing{}, nil
	}
	return changes
}
