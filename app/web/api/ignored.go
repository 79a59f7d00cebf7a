package api

import (
	"bytes"
	"encoding/json"
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"strings"
)

const (
	ignoredHeader = "Belfry-Ignored-Fields"
	// A proxy such as nginx refuses an answer whose headers pass 4 KiB.
	maxIgnoredHeader = 1024
	maxIgnoredName   = 64
	cutMark          = "..."
)

// fieldUse is what a handler made of the fields in its body.
type fieldUse struct {
	body    []byte
	structs []reflect.Type // what the body was decoded into
	unused  []string       // fields of those that mean nothing in this request
}

// know records that the body was decoded into a struct.
func (r *request) know(into any) { r.fields.structs = append(r.fields.structs, reflect.TypeOf(into)) }

// ignore records that fields which the handler knows mean nothing in this request.
func (r *request) ignore(names ...string) { r.fields.unused = append(r.fields.unused, names...) }

// listIgnoredFields has the answer name the body's fields that had no effect.
func listIgnoredFields(r *request) error {
	r.Response().Before(func() {
		if r.fields.structs == nil {
			if r.Response().Status >= http.StatusBadRequest {
				return // It may have been refused before its body was looked at.
			}
			r.fields.body, _ = r.Body() // A route that takes no body never fails because of one.
		}
		if names := r.fields.ignored(); len(names) > 0 {
			r.Response().Header().Set(ignoredHeader, headerList(names))
		}
	})
	return nil
}

func (u fieldUse) ignored() []string {
	body := bytes.TrimPrefix(u.body, byteOrderMark)
	if !json.Valid(body) {
		return nil
	}
	known := fieldsOf(u.structs...)
	known = slices.DeleteFunc(known, func(f field) bool { return slices.Contains(u.unused, f.name) })
	return unknownFields(body, "", known)
}

// field is a field of a struct, as JSON names it.
type field struct {
	name string
	of   reflect.Type
}

func fieldsOf(structs ...reflect.Type) (fields []field) {
	for _, t := range structs {
		for _, f := range reflect.VisibleFields(pointedTo(t)) {
			if name, _, _ := strings.Cut(f.Tag.Get("json"), ","); name != "" && name != "-" {
				fields = append(fields, field{name, pointedTo(f.Type)})
			}
		}
	}
	return fields
}

func pointedTo(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}

// unknownFields takes valid JSON. It reads an object member by member, since a name may come twice.
func unknownFields(value []byte, prefix string, known []field) (names []string) {
	decoder := json.NewDecoder(bytes.NewReader(value))
	if first, _ := decoder.Token(); first != json.Delim('{') {
		return nil
	}
	for decoder.More() {
		token, _ := decoder.Token()
		name, _ := token.(string)
		var member json.RawMessage
		if decoder.Decode(&member) != nil {
			break
		}
		// encoding/json matches names as EqualFold does.
		switch i := slices.IndexFunc(known, func(f field) bool { return strings.EqualFold(f.name, name) }); {
		case i < 0:
			names = append(names, prefix+headerName(name))
		case known[i].of.Kind() == reflect.Struct:
			names = append(names, unknownFields(member, prefix+headerName(name)+".", fieldsOf(known[i].of))...)
		}
	}
	return names
}

// headerName writes a name in printable ASCII, without commas or spaces.
func headerName(name string) string {
	switch {
	case name == "":
		return `""`
	case len(name) > maxIgnoredName:
		return url.PathEscape(strings.ToValidUTF8(name[:maxIgnoredName], "")) + cutMark
	}
	return url.PathEscape(name)
}

func headerList(names []string) string {
	slices.Sort(names)
	list := strings.Join(slices.Compact(names), ",")
	if len(list) <= maxIgnoredHeader {
		return list
	}
	return list[:strings.LastIndex(list[:maxIgnoredHeader-len(cutMark)], ",")+1] + cutMark
}
