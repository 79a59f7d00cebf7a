package demo

import (
	"context"
	"errors"

	"belfry/app/hub/access"
	"belfry/app/hub/account"
	"belfry/app/hub/inbox"
	"belfry/app/hub/local"
	"belfry/app/hub/notify"
	"belfry/app/hub/webhook"
	"belfry/app/model"
)

func (d *Demo) createTeam(ctx context.Context) (err error) {
	everyone := append([]string{Reviewer, bot, traveller}, colleagues...)
	for _, login := range everyone {
		in := account.NewUser{Login: login, Email: login + "@sample.example", Password: Password, IsAdmin: login == Admin}
		if d.users[login], err = d.hub.CreateUser(ctx, in); err != nil {
			return err
		}
	}
	admin := d.users[Admin]
	errs := []error{only(d.hub.CreateOrg(ctx, admin, Org))}
	for team, members := range teams {
		for _, login := range members {
			errs = append(errs, d.hub.AddTeamMember(ctx, admin, local.Membership{Org: Org, Team: team, Login: login}))
		}
	}
	for _, repo := range repos {
		errs = append(errs, only(d.hub.CreateRepo(ctx, admin, Org, repo.name, repo.isPrivate)))
		for _, login := range everyone {
			errs = append(errs, d.hub.SetCollaborator(ctx, admin, Org+"/"+repo.name, login, model.Write))
		}
	}
	return errors.Join(append(errs,
		d.hub.SetCollaborator(ctx, admin, Org+"/api", Reviewer, model.Admin),
		d.hub.WatchOrg(ctx, d.users[Reviewer], Org, model.WatchableKinds),
		d.hub.Watch(ctx, admin, Org+"/storefront", model.WatchableKinds),
		only(d.hub.MarkBot(ctx, "", bot)),
		d.addRule(ctx, Reviewer, "label:security", model.SendAtOnce),
		d.addRule(ctx, Reviewer, "label:docs", model.KeepInInbox),
		d.addRule(ctx, Admin, "path:database/**", model.Follow),
	)...)
}

func (d *Demo) addRule(ctx context.Context, login, filter string, action model.RuleAction) error {
	return only(d.hub.CreateRule(ctx, d.users[login], notify.RuleInput{Filter: &filter, Action: new(string(action))}))
}

func (d *Demo) createWebhooks(ctx context.Context, outside *Outside) error {
	create := func(owner, endpoint, format string, events ...string) error {
		url := "http://" + outside.receiver.Addr + "/sample/" + endpoint
		_, _, err := d.hub.CreateWebhook(ctx, d.users[Admin], owner, webhook.Input{URL: &url, Format: &format, Events: &events})
		return err
	}
	return errors.Join(
		create(Org+"/api", "deploys", "json", "*"),
		create(Org, "chat", "slack", "pr:merged", "release:published", "check:failed"),
		create(Org+"/api", "ci", "json", "pr:opened", "pr:merged"),
		create(Org+"/storefront", "old-ci", "json", "pr:opened"),
	)
}

// catchUp is the last time that the reviewer went through the inbox.
func (d *Demo) catchUp(ctx context.Context) error {
	return errors.Join(
		d.triage(ctx, inbox.TriageRequest{Action: model.MarkDone, All: true, Filter: model.InboxFilter{Finished: true}}),
		d.triage(ctx, inbox.TriageRequest{Action: model.MarkRead, All: true}),
		only(d.hub.Mute(ctx, d.users[Reviewer], notify.NewMute{Subject: "actor", Login: bot})),
		d.fillReviews(ctx),
	)
}

// fillReviews gives the reviewer a request to their team, a pull request of their
// own that waits on them, one that waits on someone who is away, and a request from the bot that they have muted.
func (d *Demo) fillReviews(ctx context.Context) error {
	s := &story{Demo: d, ref: access.ThreadRef{Repo: Org + "/api"}, head: "5f1c9e27"}
	s.open("emma", model.Pull, "Expose delivery slots to the storefront")
	s.ask("emma", local.Reviewers{Teams: []string{"backend"}})
	s.open(Reviewer, model.Pull, "Expire abandoned baskets after a week")
	s.check(model.CheckSuccess)
	s.review("carol", "REQUEST_CHANGES", "Saved baskets must not expire.")
	s.open(Reviewer, model.Pull, "Send order events through the outbox")
	s.ask(Reviewer, local.Reviewers{Logins: []string{traveller}})
	s.open(bot, model.Pull, "Update the Redis client to 9.7.1")
	s.ask(bot, local.Reviewers{Logins: []string{Reviewer}})
	return s.play(ctx)
}

// putAside gives Saved and Snoozed something to show, and sends the traveller away.
func (d *Demo) putAside(ctx context.Context) error {
	return errors.Join(
		only(d.hub.StartPause(ctx, d.users[traveller], notify.Away, "next week")),
		d.triage(ctx, inbox.TriageRequest{Action: model.Save, All: true, Filter: model.InboxFilter{Search: "on-call"}}),
		d.triage(ctx, inbox.TriageRequest{Action: model.Save, All: true, Filter: model.InboxFilter{Search: "backup"}}),
		d.triage(ctx, inbox.TriageRequest{Action: model.Snooze, All: true, Filter: model.InboxFilter{Search: "certificate"}, Until: "tomorrow"}),
		d.saveView(ctx, "Bugs", "label:bug is:open"),
		d.saveView(ctx, "Security", "label:security -is:bot"),
	)
}

func (d *Demo) saveView(ctx context.Context, name, filter string) error {
	return only(d.hub.CreateView(ctx, d.users[Reviewer], inbox.ViewInput{Name: &name, Filter: &filter}))
}

func (d *Demo) triage(ctx context.Context, in inbox.TriageRequest) error {
	return only(d.hub.Triage(ctx, d.users[Reviewer], in))
}
