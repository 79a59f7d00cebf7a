package conversation

import (
	"cmp"
	"errors"
	"math"
	"time"

	"belfry/app/forge/rest"
	"belfry/app/input"
	"belfry/app/model"
)

// explain words a failed call for the person who waits for it, and remembers a rate limit. Any other error stays as it is.
func (v *visit) explain(err error) error {
	call, isCall := errors.AsType[*rest.Error](err)
	if !isCall {
		return err
	}
	name, reason := v.connection.Name, input.OneLine(cmp.Or(call.Reason, call.Detail))
	switch call.Fault {
	case rest.BadToken:
		return v.needsNewToken("no longer works")
	case rest.RateLimited:
		v.usage.resumesAt.Store(int64(v.db.Now().Add(call.Wait)))
		return v.rateLimited(call.Wait)
	case rest.Missing:
		return model.Refuse(model.KindInvalid, "%s no longer has this, or hides it from your token: %s", name, reason)
	case rest.Forbidden, rest.Rejected, rest.Inapplicable:
		return model.Refuse(model.KindInvalid, "%s refused: %s", name, reason)
	case rest.Unreachable:
		return model.Refuse(model.KindForgeFailed, "%s did not answer: %s", name, call.Detail)
	case rest.Unready:
		return model.Refuse(model.KindForgeFailed, "%s is not ready: %s", name, reason)
	case rest.Broken:
		return model.Refuse(model.KindForgeFailed, "%s answered with an error: %s", name, input.OneLine(call.Detail))
	default:
		return model.Refuse(model.KindForgeFailed, "%s gave an answer that Belfry cannot read", name)
	}
}

// explainWrite is explain for a write to a thread that has just been read. GitHub answers 404 to a token that may only read it.
func (v *visit) explainWrite(err error) error {
	if _, reason := rest.Refusal(err); rest.Is(err, rest.Missing) {
		return model.Refuse(model.KindInvalid, "%s refused: %s; your token may lack a scope, see %s", v.connection.Name, cmp.Or(input.OneLine(reason), "404"), model.ForgeTokensPath)
	}
	return v.explain(err)
}

func (v *visit) needsNewToken(fault string) error {
	return model.Refuse(model.KindInvalid, "your token for %s %s; replace it at %s", v.connection.Name, fault, model.ForgeTokensPath)
}

func (v *visit) rateLimited(wait time.Duration) error {
	return model.Refuse(model.KindForgeFailed, "your rate limit on %s is used up; try again in %.0f min", v.connection.Name, math.Ceil(wait.Minutes()))
}
