package forgetest

import (
	"encoding/json"
	"fmt"
	"time"

	"belfry/app/model"
)

// Merge lays each JSON object over those before it, so that a case spells out
// only what is special about it. Objects merge by key. Any other value, null
// too, replaces the earlier one.
func Merge(texts ...string) string {
	merged := object{}
	for _, text := range texts {
		var layer object
		if err := json.Unmarshal([]byte(text), &layer); err != nil {
			panic(fmt.Errorf("merge %s: %w", text, err))
		}
		mergeInto(merged, layer)
	}
	return encode(merged)
}

func mergeInto(base, layer object) {
	for key, value := range layer {
		below, wasObject := base[key].(object)
		if above, isObject := value.(object); isObject && wasObject {
			mergeInto(below, above)
		} else {
			base[key] = value
		}
	}
}

func encode(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}

// Edit gives a copy of an expected value, with what a case changes in it.
func Edit[T any](value T, edit func(*T)) T {
	edit(&value)
	return value
}

// Hour is that hour in UTC on 2 March 2026, the day of the adapters' test payloads.
func Hour(hour int) model.Time {
	return model.At(time.Date(2026, time.March, 2, hour, 0, 0, 0, time.UTC))
}
