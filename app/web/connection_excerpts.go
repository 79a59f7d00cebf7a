package web

import (
	"belfry/app/hub/connection"
	"belfry/app/input"
	"belfry/app/model"
	"belfry/views"
)

func (p connectionPages) setKeepsExcerpts(r *request, c model.Connection) error {
	word, err := input.Choose("keep_excerpts", r.FormValue("keep_excerpts"), "true", "false")
	if err != nil {
		return err
	}
	isOn, message := word == "true", "Excerpts are kept from now on."
	if !isOn {
		message = "Excerpts are off, and those that were kept are being erased."
	}
	if !isOn && c.KeepsExcerpts {
		if err := r.confirm(views.EraseExcerptsQuestion(c), "keep_excerpts"); err != nil {
			return err
		}
	}
	_, err = p.forges.EditConnection(r.Ctx, c.Name, connection.Edit{KeepsExcerpts: &isOn})
	return p.afterConnectionForm(r, views.ConnectionPage{Connection: c, Err: err}, message)
}
