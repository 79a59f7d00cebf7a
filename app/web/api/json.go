package api

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"net/http"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"belfry/app/model"
)

// byteOrderMark is what some Windows tools write before their text.
var byteOrderMark = []byte("\uFEFF")

// decode reads a JSON body, whatever its Content-Type says. No body is an empty object.
// It ignores an unknown field, as programs that call the older routes rely on, and the answer names it.
func (r *request) decode(into any) error { return r.decodeWith(json.Unmarshal, into) }

// decodeKnown is decode, but refuses an unknown field. Every new route uses it.
func (r *request) decodeKnown(into any) error {
	err := r.decodeWith(unmarshalKnown, into)
	r.fields.body = nil // Nothing in it is ignored.
	return err
}

// withoutFields is a handler that refuses any field in its body.
func withoutFields(handle handler) handler {
	return func(r *request) error {
		if err := r.decodeKnown(&struct{}{}); err != nil {
			return err
		}
		return handle(r)
	}
}

func unmarshalKnown(body []byte, into any) error {
	// A Decoder alone would accept text after the value.
	if err := json.Unmarshal(body, into); err != nil {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(into); err != nil {
		return model.Refuse(model.KindInvalid, "%.120s", strings.TrimPrefix(err.Error(), "json: "))
	}
	return nil
}

func (r *request) decodeWith(unmarshal func([]byte, any) error, into any) error {
	body, err := r.Body()
	if err != nil {
		return err
	}
	if r.Actor.IdempotencyKey != "" {
		sum := sha256.Sum256(append([]byte(r.Request().Method+" "+r.Request().URL.Path+"\n"), body...))
		r.Actor.Fingerprint = sum[:]
	}
	r.fields.body = body
	r.know(into)
	body = bytes.TrimPrefix(body, byteOrderMark)
	if len(bytes.TrimSpace(body)) == 0 {
		return nil
	}
	err = unmarshal(body, into)
	if err == nil {
		return nil
	}
	wrong, isWrongType := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case model.KindOf(err) == model.KindInvalid:
		return err
	case isWrongType && wrong.Field != "":
		return model.Invalid(embeddedName.ReplaceAllString(wrong.Field, ""), "must be %s, but is a JSON %s", jsonNoun(wrong.Type), wrong.Value)
	case isWrongType:
		return model.Refuse(model.KindUnreadable, "the body must be a JSON object, but is a JSON %s", wrong.Value)
	default:
		return model.Refuse(model.KindUnreadable, "the body is not valid JSON: %v", err)
	}
}

// embeddedName matches the Go name of an embedded struct, which the decoder puts in a field's path.
var embeddedName = regexp.MustCompile(`\b[A-Z]\w*\.`)

func jsonNoun(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return "text"
	case reflect.Bool:
		return "true or false"
	case reflect.Slice:
		return "a list"
	case reflect.Struct, reflect.Map:
		return "an object"
	default:
		return "a whole number"
	}
}

// listJSON is the shape of every list.
type listJSON[T any] struct {
	Items []T     `json:"items"`
	Next  *string `json:"next"`
}

func listOf[From, To any](page model.Page[From], convert func(From) To) listJSON[To] {
	list := listJSON[To]{Items: model.Map(page.Items, convert)}
	if page.Next != 0 {
		list.Next = new(strconv.FormatInt(page.Next, 10))
	}
	return list
}

// unpagedList is a list that is short enough to need no paging.
func unpagedList[From, To any](items []From, convert func(From) To) listJSON[To] {
	return listJSON[To]{Items: model.Map(items, convert)}
}

// pageOf cuts one page from a list that was read whole, highest id first.
func pageOf[T any](items []T, paging model.Paging, id func(T) int64) model.Page[T] {
	return model.NewPage(slices.DeleteFunc(items, func(item T) bool { return id(item) >= paging.Before }), paging, id)
}

// orNull writes a zero value, such as empty text, as null.
func orNull[T comparable](value T) *T {
	if value == *new(T) {
		return nil
	}
	return &value
}

// done answers 204, unless the action failed.
func (r *request) done(err error) error {
	if err != nil {
		return err
	}
	return r.NoContent(http.StatusNoContent)
}
