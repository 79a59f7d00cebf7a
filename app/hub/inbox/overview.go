package inbox

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	language "belfry/app/filter"
	"belfry/app/model"
)

// Looking for a merged or closed thread reads every line of a view. A larger view is taken to have one.
const maxLinesSearchedForFinished = 1000

// InboxOverview is a page of a list, with the counts that the inbox page shows for its filters and boxes.
func (s *Inboxes) InboxOverview(ctx context.Context, user model.User, filter model.InboxFilter, paging model.Paging, list model.InboxList) (o model.InboxOverview, err error) {
	if o.LatestTriage, err = s.Undoable(ctx, user); err != nil {
		return o, err
	}
	if list.Through == 0 {
		list = model.InboxList{AfterTriage: o.LatestTriage.ID, Kept: list.Kept}
		if list.Through, err = s.InboxNewest(ctx, user); err != nil {
			return o, err
		}
	} else if o.Arrivals, err = s.Arrivals(ctx, user, filter, list.Through); err != nil {
		return o, err
	}
	if o.Lines, err = s.linesOfList(ctx, user, filter, paging, list); err != nil {
		return o, err
	}
	o.List = withPlacesOf(o.Lines.Items, list)
	if o.Matches, err = s.tallies(ctx, user, filter); err != nil {
		return o, err
	}
	o.InBox = o.Matches
	if unfiltered := (model.InboxFilter{Box: filter.Box}); filter != unfiltered {
		if o.InBox, err = s.tallies(ctx, user, unfiltered); err != nil {
			return o, err
		}
	}
	if o.HasFinished, err = s.hasFinished(ctx, user, filter, o); err != nil {
		return o, err
	}
	if o.Saved, err = s.CountInbox(ctx, user, model.InboxFilter{Box: model.BoxSaved}); err != nil {
		return o, err
	}
	o.Snoozed, err = s.CountInbox(ctx, user, model.InboxFilter{Box: model.BoxSnoozed})
	return o, err
}

// linesOfList reads a page as the list had it. A line that has had news since stays in its place, and so does one that is kept.
func (s *Inboxes) linesOfList(ctx context.Context, user model.User, filter model.InboxFilter, paging model.Paging, list model.InboxList) (model.Page[model.InboxLine], error) {
	older := filter
	older.Through = list.Through
	page, err := s.Inbox(ctx, user, older, paging)
	if err != nil {
		return page, err
	}
	strays, err := s.strayLines(ctx, user, filter, list)
	if err != nil || len(strays) == 0 {
		return page, err
	}
	lines := page.Items
	for _, line := range strays {
		// News that came between the reads puts a line in both.
		if !hasLine(lines, line.Event.Thread.ID) && line.Position < paging.Before {
			lines = append(lines, line)
		}
	}
	slices.SortFunc(lines, func(a, b model.InboxLine) int { return cmp.Compare(b.Position, a.Position) })
	whole := model.NewPage(lines, paging, func(line model.InboxLine) int64 { return line.Position })
	whole.Next = cmp.Or(whole.Next, page.Next)
	return whole, nil
}

// strayLines reads the lines of a list that its filter no longer finds in their places, and gives them those places.
func (s *Inboxes) strayLines(ctx context.Context, user model.User, filter model.InboxFilter, list model.InboxList) (lines []model.InboxLine, err error) {
	placed := model.Map(list.Places, func(place model.InboxPlace) model.ThreadID { return place.Thread })
	if newer := filter; len(placed) > 0 {
		newer.After = list.Through
		if lines, err = s.db.LinesWithNews(ctx, s.inboxView(user, newer), placed); err != nil {
			return nil, fmt.Errorf("read the lines of user %d that have news: %w", user.ID, err)
		}
	}
	if language.IsOfUnread(filter) && len(list.Kept) > 0 {
		filter.Unread, filter.Query = false, language.Without(filter.Query, language.Is)
		kept, err := s.db.LinesWithNews(ctx, s.inboxView(user, filter), list.Kept)
		if err != nil {
			return nil, fmt.Errorf("read the lines that user %d has opened: %w", user.ID, err)
		}
		lines = append(lines, slices.DeleteFunc(kept, func(line model.InboxLine) bool { return line.IsUnread })...)
	}
	for i, line := range lines {
		if at := slices.Index(placed, line.Event.Thread.ID); at >= 0 {
			lines[i].Position, lines[i].HasNews = list.Places[at].Position, line.IsUnread
		}
	}
	return lines, nil
}

func hasLine(lines []model.InboxLine, thread model.ThreadID) bool {
	return slices.ContainsFunc(lines, func(line model.InboxLine) bool { return line.Event.Thread.ID == thread })
}

// withPlacesOf gives a list the places of the lines that it shows now. It keeps those of the last lines that left it, for undo.
func withPlacesOf(lines []model.InboxLine, list model.InboxList) model.InboxList {
	left := slices.DeleteFunc(slices.Clone(list.Places), func(place model.InboxPlace) bool { return hasLine(lines, place.Thread) })
	list.Places = append(model.Map(lines, func(line model.InboxLine) model.InboxPlace {
		return model.InboxPlace{Thread: line.Event.Thread.ID, Position: line.Position}
	}), left[:min(len(left), model.DefaultPageSize)]...)
	return list
}

func (s *Inboxes) hasFinished(ctx context.Context, user model.User, filter model.InboxFilter, o model.InboxOverview) (bool, error) {
	switch {
	case filter.Box != model.BoxInbox:
		return false, nil
	case model.CountLines(o.Matches) > maxLinesSearchedForFinished:
		return true, nil
	}
	filter.Finished, filter.Through = true, o.List.Through
	finished, err := s.Inbox(ctx, user, filter, model.Paging{Before: math.MaxInt64, Limit: 1})
	return len(finished.Items) > 0, err
}
