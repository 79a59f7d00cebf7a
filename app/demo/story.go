package demo

import (
	"context"
	"fmt"
	"slices"

	"belfry/app/hub/access"
	"belfry/app/hub/local"
	"belfry/app/model"
)

// A step is one action of one sample person.
type step func(context.Context) error

// story is what will happen on one thread, in order.
type story struct {
	*Demo
	ref   access.ThreadRef
	head  string
	steps []step
}

func (d *Demo) newStories() []*story {
	var stories []*story
	for _, repo := range repos {
		add := func(titles []string, write func(*story, string)) {
			for _, title := range titles {
				s := &story{Demo: d, ref: access.ThreadRef{Repo: Org + "/" + repo.name}, head: fmt.Sprintf("%016x", d.random.Uint64())}
				write(s, title)
				stories = append(stories, s)
			}
		}
		add(repo.pulls, (*story).pull)
		add(repo.issues, (*story).issue)
		add(repo.bumps, (*story).bump)
		add(repo.releases, (*story).release)
	}
	d.random.Shuffle(len(stories), func(i, j int) { stories[i], stories[j] = stories[j], stories[i] })
	return stories
}

func (s *story) pull(title string) {
	author, other := s.twoColleagues()
	asked := local.Reviewers{Logins: []string{Reviewer}}
	reviewer := Reviewer
	switch s.random.IntN(10) {
	case 0, 1:
		author, reviewer, asked.Logins = Reviewer, other, []string{other}
	case 2, 3:
		asked = local.Reviewers{Teams: []string{"backend"}}
	case 4, 5:
		reviewer, asked.Logins = other, []string{other}
	}
	s.open(author, model.Pull, title)
	s.talk(author, other)
	s.check(pick(s.Demo, outcomes))
	s.ask(author, asked)
	if s.oneIn(4) {
		return
	}
	if s.oneIn(3) {
		s.review(reviewer, "REQUEST_CHANGES", "Close, but the error path needs a test.")
		s.comment(author, "Added one. Please have another look.")
		s.ask(author, local.Reviewers{Logins: []string{reviewer}})
		if s.oneIn(2) {
			return
		}
	}
	s.check(model.CheckSuccess)
	s.review(reviewer, "APPROVE", "Looks right to me.")
	if !s.oneIn(4) {
		s.merge(author)
	}
}

func (s *story) issue(title string) {
	author, other := s.twoColleagues()
	s.open(author, model.Issue, title)
	s.comment(other, pick(s.Demo, remarks))
	if s.oneIn(3) {
		s.then(func(ctx context.Context) error {
			return only(s.hub.Assign(ctx, s.as(author), s.ref, []string{Reviewer}))
		})
	} else if s.oneIn(2) {
		s.comment(author, pick(s.Demo, questions))
	}
	s.talk(author, other)
	if s.oneIn(3) {
		s.then(func(ctx context.Context) error {
			return only(s.hub.EditThread(ctx, s.as(other), s.ref, local.ThreadEdit{State: new("closed")}))
		})
	}
}

func (s *story) bump(title string) {
	s.open(bot, model.Pull, title)
	s.check(model.CheckSuccess)
	if s.oneIn(2) {
		s.merge(pick(s.Demo, colleagues))
	}
}

func (s *story) release(name string) {
	tag := fmt.Sprintf("v%d.%d.0", 1+s.random.IntN(3), s.random.IntN(40))
	s.then(func(ctx context.Context) error {
		return only(s.hub.CreateRelease(ctx, s.as(Admin), s.ref.Repo, local.ReleaseEdit{Tag: &tag, Name: &name}))
	})
}

func (s *story) twoColleagues() (string, string) {
	first := pick(s.Demo, colleagues)
	return first, pick(s.Demo, slices.DeleteFunc(slices.Clone(colleagues), func(login string) bool { return login == first }))
}

func (s *story) talk(author, other string) {
	for i := range s.random.IntN(4) {
		s.comment([]string{other, author}[i%2], pick(s.Demo, remarks))
	}
	if s.oneIn(6) {
		s.comment(other, pick(s.Demo, questions))
	}
}

func (s *story) then(next step) { s.steps = append(s.steps, next) }

// play takes all the steps at once.
func (s *story) play(ctx context.Context) error {
	for _, step := range s.steps {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (s *story) open(author string, kind model.ThreadKind, title string) {
	s.openThread(author, local.NewThread{Kind: kind, Title: title})
}

func (s *story) openDraft(author, title string) {
	s.openThread(author, local.NewThread{Kind: model.Pull, Title: title, IsDraft: true})
}

func (s *story) openThread(author string, in local.NewThread) {
	in.Body, in.HeadSHA, in.Facts = descriptionOf(in.Title), s.head, factsOf(in.Title)
	s.then(func(ctx context.Context) error {
		thread, err := s.hub.OpenThread(ctx, s.as(author), s.ref.Repo, in)
		s.ref.Kind, s.ref.Number = in.Kind, thread.Number
		return err
	})
}

func (s *story) comment(login, text string) {
	s.then(func(ctx context.Context) error { return only(s.hub.Comment(ctx, s.as(login), s.ref, text)) })
}

func (s *story) ask(login string, from local.Reviewers) {
	s.then(func(ctx context.Context) error { return only(s.hub.RequestReview(ctx, s.as(login), s.ref, from)) })
}

func (s *story) review(login, event, text string) {
	s.then(func(ctx context.Context) error {
		return only(s.hub.Review(ctx, s.as(login), s.ref, event, text, local.Seen{}))
	})
}

func (s *story) merge(login string) {
	s.then(func(ctx context.Context) error { return only(s.hub.MergePull(ctx, s.as(login), s.ref, local.Seen{})) })
}

func (s *story) check(state model.CheckState) {
	status := local.Status{SHA: s.head, Context: "ci/test", State: state}
	s.then(func(ctx context.Context) error { return only(s.hub.SetStatus(ctx, s.as(bot), s.ref.Repo, status)) })
}

// only keeps the error of a call whose result is not needed.
func only[T any](_ T, err error) error { return err }
