package web

import (
	"net/http"
	"net/url"

	"belfry/app/filter"
	"belfry/app/model"
	"belfry/views"
)

func (p rulePages) previewOf(r *request, id model.RuleID, typed url.Values) (part views.RulePreviewPart, err error) {
	if filter.Clean(typed.Get("filter")) == "" {
		return part, nil
	}
	in, err := ruleOfForm(typed)
	if err == nil {
		part.Preview, err = p.inboxes.PreviewRule(r.Ctx, r.User(), id, in)
	}
	if model.KindOf(err) == model.KindNotFound {
		err = model.Refuse(model.KindInvalid, "this rule has been deleted")
	}
	if isInvalid(err) {
		return views.RulePreviewPart{PreviewErr: err}, nil
	}
	return part, err
}

func (p rulePages) showPreview(r *request) error {
	id, err := r.PreviewedRule()
	if err != nil {
		return err
	}
	part, err := p.previewOf(r, id, r.QueryParams())
	if err != nil {
		return err
	}
	return r.render(http.StatusOK, views.RulePreview(r.partChrome(), part))
}
