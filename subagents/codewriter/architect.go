package codewriter

import (
	"context"
	_ "embed"
	"errors"
	"slices"

	"github.com/eveable/eveable/internal/apppath"
	"github.com/eveable/eveable/internal/model"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/subagents/codewriter/handbook"
)

//go:embed architect.md
var architectPrompt string

// Architect declares how the app will be built.
func (w Writer) Architect(ctx context.Context, brief spec.Brief, uploads []spec.Upload) (spec.Architecture, error) {
	attached := attach(nil, uploads)
	job := task{Job: "declare the architecture", Brief: &brief, Attachments: attached.list}
	return model.Ask(ctx, w.Caller, "architecture", model.Request{
		Role: model.CodeWriter, System: architectPrompt + "\n" + handbook.Text,
		Messages: []model.Message{model.User(model.JSON(job), attached.images...)},
	}, checkArchitecture)
}

func checkArchitecture(architecture *spec.Architecture) error {
	if !slices.ContainsFunc(architecture.Routes, func(route spec.Route) bool { return route.Path == "/" }) {
		return errors.New(`routes must include "/"`)
	}
	signsIn := slices.ContainsFunc(architecture.Routes, func(route spec.Route) bool { return route.Access == "signed_in" })
	if signsIn && !slices.Contains(architecture.Features, spec.FeatureAccounts) {
		return errors.New(`a route is for signed-in people, so features must include "accounts"`)
	}
	for _, file := range architecture.Files {
		if err := apppath.Check(file.Path); err != nil {
			return err
		}
	}
	return nil
}
