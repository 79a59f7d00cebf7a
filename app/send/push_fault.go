package send

import (
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"belfry/app/model"
	"belfry/app/netfault"
)

// The reasons in Apple's refusals that call for words of their own.
const (
	appleBadToken = "BadJwtToken"
	appleOtherKey = "VapidPkHashMismatch"
)

func blockedPush(to model.Browser, err error) *Failure {
	const why = " is at an address that Belfry may not call"
	return &Failure{Remedy: GiveUp, Summary: "The push service of " + to.Label + why, Reason: "a push service" + why, Err: err}
}

// pushFailure classifies a push service's answer. It gives nil if the service took the push.
func pushFailure(to model.Browser, response *http.Response, body []byte) *Failure {
	status := response.StatusCode
	var refusal struct {
		Reason string `json:"reason"`
	}
	_ = json.Unmarshal(body, &refusal) // only Apple's has this form
	failure := &Failure{
		Remedy: GiveUp, Reason: "a push service answered " + statusWords(status),
		Err: fmt.Errorf("%s answered %d", response.Request.URL.Host, status),
	}
	switch {
	case status/100 == 2:
		return nil
	case status == http.StatusNotFound || status == http.StatusGone:
		failure.Summary, failure.Err = "The subscription of "+to.Label+" is gone, so it was removed. Turn push on again there", ErrBrowserGone
	case refusal.Reason == appleBadToken:
		failure.Summary = "The push service of " + to.Label + " refused Belfry's contact address. Ask an administrator to check VAPID_SUBJECT"
		failure.Reason = "Apple answered " + appleBadToken + ", so either VAPID_SUBJECT is not at a public domain or this machine's clock is wrong"
		failure.Err = fmt.Errorf("%w %s", failure.Err, appleBadToken)
	case status == http.StatusUnauthorized || status == http.StatusForbidden || refusal.Reason == appleOtherKey:
		failure.Summary = "The push service of " + to.Label + " refused Belfry's key, which has probably changed. Turn push on again there"
	// Edge's service throttles with 406.
	case status == http.StatusTooManyRequests || status == http.StatusNotAcceptable:
		failure.Remedy, failure.RetryAfter = Retry, netfault.RetryAfter(response.Header, time.Now())
		failure.Summary = fmt.Sprintf("The push service of %s asked Belfry to slow down (%d)", to.Label, status)
		failure.Reason = fmt.Sprintf("a push service asked Belfry to slow down (%d)", status)
	case status == http.StatusRequestTimeout || status >= http.StatusInternalServerError:
		failure.Remedy, failure.RetryAfter = Retry, netfault.RetryAfter(response.Header, time.Now())
		failure.Summary = fmt.Sprintf("The push service of %s is busy or broken (%d)", to.Label, status)
	default:
		failure.Summary = fmt.Sprintf("The push service of %s refused the message (%d)", to.Label, status)
	}
	return failure
}
