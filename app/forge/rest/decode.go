package rest

import (
	"encoding/json"
	"errors"
	"io"
)

// Items is a page that is decoded an item at a time, for lists in which most of each item is of no use.
// A plain slice is decoded only when the whole answer is in memory.
type Items[T any] []T

func (items *Items[T]) decodeEach(answer *json.Decoder) error {
	if start, err := answer.Token(); start != json.Delim('[') {
		return errors.Join(errors.New("the answer is not a list"), err)
	}
	for answer.More() {
		var item T
		if err := answer.Decode(&item); err != nil {
			return err
		}
		*items = append(*items, item)
	}
	_, err := answer.Token()
	return err
}

func decode(body io.Reader, answer any) error {
	if items, ok := answer.(interface{ decodeEach(*json.Decoder) error }); ok {
		return items.decodeEach(json.NewDecoder(body))
	}
	whole := turnReader{body: body}
	defer whole.endTurns()
	return json.NewDecoder(&whole).Decode(answer)
}
