package send

import (
	"errors"
	"net/http"
	"strconv"
	"strings"

	"belfry/app/model"
	"belfry/app/netfault"
)

func statusWords(status int) string {
	return strings.TrimSpace(strconv.Itoa(status) + " " + http.StatusText(status))
}

func faultOfStatus(status int) (model.Fault, string) {
	if status/100 == 2 {
		return model.NoFault, ""
	}
	words := statusWords(status)
	switch {
	case status >= 500:
		return model.FaultBroke, words
	case status/100 == 3:
		return model.FaultRedirected, words
	default:
		return model.FaultRefused, words
	}
}

// faultOf words an error for the webhook's owner, who should not learn from it
// the addresses of Belfry's own network, such as its resolver's.
func (w *Webhooks) faultOf(err error) (model.Fault, string) {
	if blocked, ok := errors.AsType[*BlockedError](err); ok {
		return model.FaultBlocked, blocked.Error()
	}
	switch {
	case netfault.IsCertificate(err):
		return model.FaultCertificate, netfault.Describe(err)
	case netfault.IsTimeout(err):
		return model.FaultTimedOut, "no answer within " + w.timeout.String()
	default:
		return model.FaultUnreachable, netfault.Describe(err)
	}
}
