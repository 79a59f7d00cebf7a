package chat

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"time"

	"belfry/app/netfault"
)

const longestWait = 24 * time.Hour

var (
	limited     = Outcome{Fate: Limited, Problem: "asks Belfry to slow down"}
	badToken    = Outcome{Fate: Unauthorized, Problem: "does not accept the token"}
	noHook      = Outcome{Fate: Gone, Problem: "says that the webhook no longer exists"}
	wrongServer = Outcome{Fate: Down, Problem: "did not answer: something else did, at its address"}
)

func (o Outcome) after(wait time.Duration) Outcome {
	o.Wait = wait
	return o
}

// decode reads a JSON body. What is missing, or is not JSON, stays zero, and so matches no service's shape.
func decode[T any](a Answer) (value T) {
	_ = json.Unmarshal(wholeMembers(a.Body), &value)
	return value
}

// wholeMembers closes a JSON object after its last whole member. Several services
// repeat the message in their answer, of which the caller reads only the start.
func wholeMembers(body []byte) []byte {
	decoder := json.NewDecoder(bytes.NewReader(body))
	if start, _ := decoder.Token(); start != json.Delim('{') {
		return nil
	}
	for {
		end := decoder.InputOffset()
		if _, err := decoder.Token(); err != nil || !decoder.More() || decoder.Decode(new(json.RawMessage)) != nil {
			return append(body[:end:end], '}')
		}
	}
}

func (a Answer) isSuccess() bool { return a.Status/100 == 2 }

// byStatus reads an answer that is not in the service's own shape. It may come from a proxy
// while the service restarts, so it never switches a destination off.
func (a Answer) byStatus() Outcome {
	switch {
	case a.isSuccess():
		return wrongServer
	case a.Status == http.StatusBadRequest, a.Status == http.StatusRequestEntityTooLarge, a.Status == http.StatusUnprocessableEntity,
		a.Status == http.StatusTooManyRequests, a.Status >= 500:
		return a.failure("")
	default:
		return Outcome{Fate: Down, Problem: fmt.Sprintf("is not reachable: its address answered %d", a.Status)}
	}
}

// plainCode matches a code or an id that is safe to show.
var plainCode = regexp.MustCompile(`^[A-Za-z0-9_.]{1,80}$`)

// failure reads an error of the service's own for which its code says no more than its status does.
func (a Answer) failure(code string) Outcome {
	detail := strconv.Itoa(a.Status)
	if plainCode.MatchString(code) {
		detail = code
	}
	switch {
	case a.Status == http.StatusTooManyRequests:
		return limited
	case a.Status == http.StatusRequestTimeout, a.Status >= http.StatusBadGateway && a.Status <= http.StatusGatewayTimeout:
		return Outcome{Fate: Down, Problem: "is unavailable (" + detail + ")"}
	case a.Status >= 500:
		return Outcome{Fate: Broke, Problem: "had an error of its own (" + detail + ")"}
	default:
		return Outcome{Fate: Refused, Problem: "refused the message (" + detail + ")"}
	}
}

func (a Answer) retryAfter() time.Duration {
	return min(netfault.RetryAfter(a.Header, a.At), longestWait)
}

func (a Answer) secondsIn(header string) time.Duration {
	n, _ := strconv.ParseFloat(a.Header.Get(header), 64)
	return seconds(n)
}

// seconds bounds a wait that a service asked for.
func seconds(n float64) time.Duration {
	if n > 0 {
		return time.Duration(min(n, longestWait.Seconds()) * float64(time.Second))
	}
	return 0
}
