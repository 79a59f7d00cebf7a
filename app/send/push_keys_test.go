package send

import (
	"strings"
	"testing"
)

func TestVAPIDIsCheckedAndErrorsNameTheVariable(t *testing.T) {
	t.Parallel()
	keys, err := NewVAPID()
	other, otherErr := NewVAPID()
	if err != nil || otherErr != nil {
		t.Fatal(err, otherErr)
	}
	for vapid, want := range map[VAPID]string{
		{keys.PublicKey, keys.PrivateKey, "ops@example.com"}:                    "mailto:ops@example.com",
		{keys.PublicKey + "=", keys.PrivateKey + "=", "MAILTO:ops@example.com"}: "mailto:ops@example.com",
		{keys.PublicKey, keys.PrivateKey, "Belfry <ops@example.com>"}:           "mailto:ops@example.com",
		{keys.PublicKey, keys.PrivateKey, "HTTPS://example.com"}:                "https://example.com",
		{keys.PublicKey, keys.PrivateKey, "http://example.com"}:                 "VAPID_SUBJECT: ",
		{keys.PublicKey, "", "ops@example.com"}:                                 "VAPID_PRIVATE_KEY: ",
		{keys.PrivateKey, keys.PublicKey, "ops@example.com"}:                    "VAPID_PRIVATE_KEY: ",
		{"", keys.PrivateKey, "ops@example.com"}:                                "VAPID_PUBLIC_KEY: ",
		{other.PublicKey, keys.PrivateKey, "ops@example.com"}:                   "VAPID_PUBLIC_KEY: ",
	} {
		parsed, err := vapid.parse()
		got := parsed.Subject
		if err != nil {
			got = err.Error()
		}
		if !strings.HasPrefix(got, want) || strings.Contains(got, keys.PrivateKey) {
			t.Errorf("%+v gives %q, want %q", vapid, got, want)
		}
	}
}
