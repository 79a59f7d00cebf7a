package forgetest

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"belfry/app/model"
)

// Sample is a webhook that a forge really sent, or that its documentation shows.
type Sample struct {
	Name   string
	Header http.Header
	Body   []byte
}

// Samples are those of one forge; Gitea's tell one story, in order. They are
// kept beside the checkout, and the test is skipped where they are not.
func Samples(t testing.TB, kind model.ForgeKind) []Sample {
	t.Helper()
	_, here, _, _ := runtime.Caller(0)
	files, _ := filepath.Glob(filepath.Join(filepath.Dir(here), "../../../../shared/payloads", string(kind), "*.json"))
	if len(files) == 0 {
		t.Skip("no folder of sample payloads")
	}
	var samples []Sample
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		name := strings.TrimSuffix(filepath.Base(file), ".json")
		switch kind {
		case model.Gitea:
			samples = append(samples, recorded(t, name, data))
		case model.GitHub:
			samples = append(samples, examples(t, data)...)
		case model.GitLab:
			header, body := Request{Kind: kind, Payload: string(data)}.Signed()
			samples = append(samples, Sample{name, header, body})
		}
	}
	return samples
}

func recorded(t testing.TB, name string, data []byte) Sample {
	var record struct {
		Headers map[string]string
		Body    string
	}
	if err := json.Unmarshal(data, &record); err != nil {
		t.Fatal(err)
	}
	sample := Sample{name, http.Header{}, []byte(record.Body)}
	for key, value := range record.Headers {
		sample.Header.Set(key, value)
	}
	return sample
}

func examples(t testing.TB, data []byte) (samples []Sample) {
	var byEvent map[string][]json.RawMessage
	if err := json.Unmarshal(data, &byEvent); err != nil {
		t.Fatal(err)
	}
	for _, event := range slices.Sorted(maps.Keys(byEvent)) {
		for i, payload := range byEvent[event] {
			header, body := Request{Kind: model.GitHub, Event: event, Payload: string(payload)}.Signed()
			samples = append(samples, Sample{fmt.Sprintf("%s-%d", event, i), header, body})
		}
	}
	return samples
}
