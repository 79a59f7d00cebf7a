package conversation

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"belfry/app/forge"
	"belfry/app/hub/access"
	"belfry/app/input"
	"belfry/app/model"
)

// Reply comments on a connected issue or pull request, or reviews a pull request, with the actor's own token.
// However it fails, sending the same reply again is safe: that posts only what the forge does not have.
func (s *Conversations) Reply(ctx context.Context, actor model.Actor, id model.ThreadID, reply model.Reply) (model.SentReply, error) {
	thread, err := access.ThreadFor(ctx, s.db.Queries, actor.User, id)
	if err != nil {
		return model.SentReply{}, err
	}
	switch {
	case thread.Repo.Local():
		return model.SentReply{}, notOnAForge(thread)
	case !access.MayUseOwnToken(ctx):
		return model.SentReply{}, errSudo
	}
	if reply, err = parseReply(thread, reply); err != nil {
		return model.SentReply{}, err
	}
	r := s.newRequest(actor, thread, reply)
	// The key is checked before the turn too, so that its misuse is not the error of a twin that waits.
	if _, err := r.keyedRecord(ctx); err != nil {
		return model.SentReply{}, err
	}
	err = s.turns.take(ctx, replier{actor.ID, id}, reply, func(twin int64) (int64, error) {
		// A write that was given up halfway would leave its outcome unknown.
		err := r.answer(context.WithoutCancel(ctx), twin)
		return r.record.ID, err
	})
	if err != nil {
		return model.SentReply{}, err
	}
	return model.SentReply{ForgeID: r.record.ForgeID, URL: cmp.Or(r.record.URL, thread.ForgeURL), IsRepeat: !r.hasPosted}, nil
}

func parseReply(thread model.Thread, reply model.Reply) (_ model.Reply, err error) {
	switch reply.Verdict {
	case "":
		if thread.Kind != model.Issue && thread.Kind != model.Pull {
			return reply, model.Refuse(model.KindInvalid, "only an issue or a pull request can be answered from Belfry; answer this on its forge")
		}
	case model.Approved, model.ChangesRequested, model.Commented:
		if thread.Kind != model.Pull {
			return reply, model.Refuse(model.KindInvalid, "only a pull request can be reviewed")
		}
	default:
		return reply, model.Invalid("verdict", "cannot be %s", model.Quote(string(reply.Verdict)))
	}
	reply.HeadSHA = input.Keyword(reply.HeadSHA)
	parse := input.ParseComment
	if reply.Verdict == model.Approved {
		parse = input.ParseBody
	}
	reply.Body, err = parse("body", reply.Body)
	return reply, err
}

// answer leaves the request with the record of a reply that the forge has, or else fails.
func (r *request) answer(ctx context.Context, twin int64) error {
	if err := r.findRecord(ctx, twin); err != nil {
		return err
	}
	if r.record.SentAt != 0 && (r.record.ID == twin || !r.mayBeNewReview()) {
		return r.keepKey(ctx)
	}
	s := sending{request: r, isUnsure: r.record.IsInDoubt}
	if err := s.run(ctx); r.record.SentAt == 0 { // A repeat stays one if the forge cannot be read.
		return s.withOutcome(err)
	}
	return nil
}

// checkPull refuses a review of anything but what the reviewer was shown.
func checkPull(stored model.Thread, now history, head string) error {
	switch {
	case now.thread.State != model.Open:
		return model.Invalid("state", "%s is %s, so it is too late for a review; you can still comment", stored.Ref, now.thread.State)
	case head == "":
		return model.Invalid("head_sha", "is required, since Belfry does not know the head of %s yet", stored.Ref)
	default:
		return input.CheckHead(head, now.thread.HeadSHA,
			model.Invalid("head_sha", "%s has new commits, and is now at %s; look at them, then try again", stored.Ref, model.ShortSHA(now.thread.HeadSHA)))
	}
}

// checkSeen refuses a reply that would mark read a mention which its sender was not shown. Any team may be one of theirs.
func checkSeen(now history, me forge.Person, seenUntil model.Time) error {
	if seenUntil == 0 {
		return nil
	}
	for _, note := range notesIn(now.changes) {
		// The sender may have been shown the stored note, whose date has no fraction of a second.
		if forge.WholeSecond(note.At) <= seenUntil || strings.EqualFold(note.Author.Login, me.Login) {
			continue
		}
		whom := "you"
		if !slices.Contains(note.Mentions, strings.ToLower(me.Login)) {
			team := slices.IndexFunc(note.Mentions, func(name string) bool { return strings.Contains(name, "/") })
			if team < 0 {
				continue
			}
			whom = "@" + note.Mentions[team]
		}
		return model.Refuse(model.KindInvalid, "%s mentioned %s while you were reading; read that, then send your reply again", note.Author.Login, whom)
	}
	return nil
}
