package payload

import (
	"net/url"

	"belfry/app/model"
)

// Render writes a stored envelope in a format that is no chat's.
func Render(format model.Format, stored []byte) (contentType string, body []byte) {
	if format == model.FormatForm {
		return "application/x-www-form-urlencoded", []byte("payload=" + url.QueryEscape(string(stored)))
	}
	return "application/json", stored
}
