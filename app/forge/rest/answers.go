package rest

import (
	"context"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io"
	"net/http"
	"net/url"
	"reflect"
	"strconv"
	"strings"
)

// Answers keeps a forge's answers, so that a request can be made conditional. GitHub does not
// count one against its rate limit if the answer is "not modified". A Budget makes one call of it at a time.
type Answers interface {
	// Load gives nil if there is none.
	Load(ctx context.Context, request string) ([]byte, error)
	Save(ctx context.Context, request string, answer []byte) error
}

func (b *Budget) loadAnswer(ctx context.Context, request string) ([]byte, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.Answers.Load(ctx, request)
}

func (b *Budget) saveAnswer(ctx context.Context, request string, answer []byte) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.Answers.Save(ctx, request, answer)
}

// Remembering gives a client whose answers are kept in a Budget's Answers, as far as they were decoded.
// So never use it for a type that holds the text of a comment or description. Other clients keep only empty lists.
func (c Client) Remembering() Client {
	c.remembers = true
	return c
}

type keptAnswer struct {
	ETag string `json:"etag"`
	// Paging holds the headers that lead to the next page, which a 304 need not repeat.
	Paging http.Header     `json:"paging,omitempty"`
	Body   json.RawMessage `json:"body"`
}

var pagingHeaders = []string{"Link", "X-Next-Page", "X-Total-Count"}

// getUnlessKept makes a GET that is conditional if its answer has been kept.
func (c Client) getUnlessKept(ctx context.Context, budget *Budget, path string, answer any) (http.Header, error) {
	request := fmt.Sprintf("%s%s %08x", c.Base, path, shapeOf(reflect.TypeOf(answer)))
	stored, err := budget.loadAnswer(ctx, request)
	if err != nil {
		return nil, err
	}
	var kept keptAnswer
	if stored != nil {
		if err := json.Unmarshal(stored, &kept); err != nil {
			return nil, fmt.Errorf("decode a kept answer: %w", err)
		}
	}
	header, err := c.Unless(Version{ETag: kept.ETag}).request(ctx, http.MethodGet, path, nil, answer)
	if Is(err, Unchanged) && stored != nil {
		for _, name := range pagingHeaders {
			if header.Get(name) == "" {
				header[name] = kept.Paging[name]
			}
		}
		return header, json.Unmarshal(kept.Body, answer)
	}
	if err != nil || !c.shouldKeep(path, header, answer) {
		return header, err
	}
	kept = keptAnswer{ETag: header.Get("ETag"), Paging: http.Header{}}
	for _, name := range pagingHeaders {
		if values := header.Values(name); values != nil {
			kept.Paging[name] = values
		}
	}
	if kept.Body, err = json.Marshal(answer); err != nil {
		return nil, fmt.Errorf("encode an answer to keep: %w", err)
	}
	if stored, err = json.Marshal(kept); err != nil {
		return nil, fmt.Errorf("encode an answer to keep: %w", err)
	}
	return header, budget.saveAnswer(ctx, request, stored)
}

func (c Client) shouldKeep(path string, header http.Header, answer any) bool {
	if header.Get("ETag") == "" {
		return false
	}
	list := reflect.ValueOf(answer).Elem()
	if list.Kind() != reflect.Slice {
		return c.remembers
	}
	// A last page that is full stays the same when the list grows, so it could hide the new page.
	_, rawQuery, _ := strings.Cut(path, "?")
	query, _ := url.ParseQuery(rawQuery)
	if !HasNextPage(header) && query.Get("per_page") == strconv.Itoa(list.Len()) {
		return false
	}
	return c.remembers || list.Len() == 0
}

// shapeOf changes when a type gains a field, so that a later release does not use an answer that was kept without it.
func shapeOf(t reflect.Type) uint32 {
	sum := crc32.NewIEEE()
	describe(sum, t, map[reflect.Type]bool{})
	return sum.Sum32()
}

func describe(w io.Writer, t reflect.Type, seen map[reflect.Type]bool) {
	for t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice {
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct || seen[t] {
		return
	}
	seen[t] = true
	for field := range t.Fields() {
		_, _ = fmt.Fprint(w, field.Name, field.Tag, field.Type)
		describe(w, field.Type, seen)
	}
}
