package codewriter

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/eveable/eveable/internal/apppath"
	"github.com/eveable/eveable/internal/model"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/starter/features"
	"github.com/eveable/eveable/subagents/codewriter/handbook"
)

//go:embed architect.md
var architectPrompt string

// declaration is an architecture whose schema knows the starter's features, which spec cannot.
type declaration struct {
	spec.Architecture
	Features []features.Choice `json:"features"`
}

func (d declaration) architecture() spec.Architecture {
	d.Architecture.Features = []spec.Feature{}
	for _, choice := range d.Features {
		d.Architecture.Features = append(d.Architecture.Features, spec.Feature(choice))
	}
	return d.Architecture
}

// Architect declares how the app will be built.
func (w Writer) Architect(ctx context.Context, brief spec.Brief, uploads []spec.Upload) (spec.Architecture, error) {
	attached := attach(nil, uploads)
	job := task{Job: "declare the architecture", Brief: withFewRows(brief), Attachments: attached.list}
	declared, err := model.Ask(ctx, w.Caller, "architecture", model.Request{
		Role: model.CodeWriter, System: architectPrompt + "\n" + handbook.For(nil),
		Messages: []model.Message{model.User(model.JSON(job), attached.images...)},
	}, func(d *declaration) error {
		return errors.Join(checkArchitecture(d.architecture()), checkStages(d.Stages, brief.Requirements))
	})
	return declared.architecture(), err
}

// maxStageRequirements is about what one run of the writer, and of the tester, can do well.
const maxStageRequirements = 14

func checkStages(stages []spec.Stage, requirements []spec.Requirement) error {
	if len(stages) == 0 && len(requirements) <= maxStageRequirements {
		return nil
	}
	var staged, wanted []string
	for _, stage := range stages {
		staged = append(staged, stage.Requirements...)
	}
	for _, requirement := range requirements {
		wanted = append(wanted, requirement.ID)
	}
	if !slices.Equal(slices.Sorted(slices.Values(staged)), slices.Sorted(slices.Values(wanted))) {
		return fmt.Errorf("stages must hold each of these requirements exactly once: %s", strings.Join(wanted, " "))
	}
	return nil
}

func checkArchitecture(architecture spec.Architecture) error {
	if !slices.ContainsFunc(architecture.Routes, func(route spec.Route) bool { return route.Path == "/" }) {
		return errors.New(`routes must include "/"`)
	}
	// This is no pattern in the schema: Ollama and llama-server refuse one that is not anchored, and ".*" lets a model run past the quote.
	if slices.ContainsFunc(architecture.Routes, func(route spec.Route) bool { return !strings.HasPrefix(route.Path, "/") }) {
		return errors.New(`each route's path must begin with "/"`)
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
