package api

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"reflect"
	"slices"
	"strconv"

	"belfry/app/model"
)

func (r *request) body() ([]byte, error) {
	body, err := io.ReadAll(r.Request().Body)
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return nil, err
	}
	if err != nil {
		return nil, model.Refuse(model.KindUnreadable, "the body cannot be read: %v", err)
	}
	return body, nil
}

// decode reads a JSON body, whatever its Content-Type says. No body is an empty object.
func (r *request) decode(into any) error {
	body, err := r.body()
	if err != nil {
		return err
	}
	if r.Actor.IdempotencyKey != "" {
		sum := sha256.Sum256(append([]byte(r.Request().Method+" "+r.Request().URL.Path+"\n"), body...))
		r.Actor.Fingerprint = sum[:]
	}
	body = bytes.TrimPrefix(body, []byte("\uFEFF")) // the byte order mark that some Windows tools write
	if len(bytes.TrimSpace(body)) == 0 {
		return nil
	}
	err = json.Unmarshal(body, into)
	if err == nil {
		return nil
	}
	wrong, isWrongType := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case model.KindOf(err) == model.KindInvalid:
		return err
	case isWrongType && wrong.Field != "":
		return model.Invalid(wrong.Field, "must be %s, but is a JSON %s", jsonNoun(wrong.Type), wrong.Value)
	case isWrongType:
		return model.Refuse(model.KindUnreadable, "the body must be a JSON object, but is a JSON %s", wrong.Value)
	default:
		return model.Refuse(model.KindUnreadable, "the body is not valid JSON: %v", err)
	}
}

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

// orNull writes empty text as null.
func orNull(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

// done answers 204, unless the action failed.
func (r *request) done(err error) error {
	if err != nil {
		return err
	}
	return r.NoContent(http.StatusNoContent)
}
