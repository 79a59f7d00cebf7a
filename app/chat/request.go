package chat

import (
	"encoding/json"
	"net/http"

	"belfry/app/model"
)

func encode[T any](value T) []byte {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err) // the types here hold only strings, numbers and booleans
	}
	return data
}

func post[T any](url string, body T) Request {
	return Request{Method: http.MethodPost, URL: url, Header: http.Header{"Content-Type": {"application/json"}}, Body: encode(body)}
}

func get(url string) Request { return Request{Method: http.MethodGet, URL: url, Header: http.Header{}} }

func (r Request) withToken(token string) Request {
	if token != "" {
		r.Header.Set("Authorization", "Bearer "+token)
	}
	return r
}

// ask makes a request on behalf of someone who is filling in a form, and so refuses the url if nothing answers.
func ask(call Caller, label string, request Request) (Answer, error) {
	answer, err := call(request)
	if err != nil {
		return answer, model.Invalid("url", "%s %v", label, err)
	}
	return answer, nil
}

// refusal words a failed request for that form. It blames the field that the outcome points at.
func (o Outcome) refusal(label string) error {
	field := "url"
	switch o.Fate {
	case Unauthorized:
		field = "token"
	case Gone, Refused:
		field = "room"
	default:
	}
	return model.Invalid(field, "%s %s", label, o.Problem)
}
