package api

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/eveable/eveable/internal/handedit"
	"github.com/eveable/eveable/internal/refusal"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/tools/codeedit"
)

// Code is a version's files, as an editor shows them.
type Code struct {
	Version int             `json:"version"`
	Files   []codeedit.File `json:"files"`
}

// CodeChanges are made by hand to one version.
type CodeChanges struct {
	Base    int               `json:"base" minimum:"1" doc:"The version that was changed. A save also keeps what later ones changed."`
	Files   []codeedit.Change `json:"files" nullable:"false"`
	Summary string            `json:"summary,omitempty" doc:"Of a save. By default it names the files."`
}

// SaveProgress is how far a save has got.
type SaveProgress struct {
	State   string `json:"state" enum:"waiting,saved,dropped" doc:"A dropped one was stopped, or failed, before it made a version."`
	Version int    `json:"version,omitempty"`
}

type codeQuery struct {
	Version int `query:"version" minimum:"0" doc:"The newest by default."`
}

type codeSearch struct {
	Version int    `query:"version" minimum:"0" doc:"The newest by default."`
	Query   string `query:"q" doc:"Plain text, in any letter case."`
}

type saveQuery struct {
	InputID string `query:"inputId"`
}

var codeRoutes = []Route{
	JSON("GET /sessions/{id}/code", "listCode", "List a version's files, with which can be edited",
		ofState(func(call *Call, state *session.State, in codeQuery) (Code, error) {
			version, files, err := call.Agent.Project(call.Session.ID).Files(call.Context(), cmp.Or(in.Version, len(state.Versions)))
			return Code{version.Number, codeedit.List(files)}, err
		})),
	JSON("GET /sessions/{id}/code/search", "searchCode", "Find text in a version's files", ofState(searchCode)),
	JSON("POST /sessions/{id}/code/check", "checkCode", "Refuse changes to paths that cannot be changed, and save nothing",
		func(call *Call, in Body[CodeChanges]) (None, error) {
			_, _, err := in.Body.resolve(call)
			return None{}, err
		}),
	JSON("POST /sessions/{id}/code/type-errors", "findTypeErrors", "Type-check a version with changes, and save nothing", findTypeErrors),
	JSON("POST /sessions/{id}/code", "saveCode", "Save changed files as a version, which then meets every gate", saveCode),
	JSON("GET /sessions/{id}/code/progress", "getSaveProgress", "Say whether a save has made its version", ofState(saveProgress)),
}

func (c CodeChanges) resolve(call *Call) (base spec.Tree, files map[string][]byte, err error) {
	_, base, err = call.Agent.Project(call.Session.ID).Files(call.Context(), c.Base)
	if err == nil {
		files, err = codeedit.Resolve(base, c.Files)
	}
	return base, files, err
}

func searchCode(call *Call, state *session.State, in codeSearch) (codeedit.Found, error) {
	_, files, err := call.Agent.Project(call.Session.ID).Files(call.Context(), cmp.Or(in.Version, len(state.Versions)))
	if err != nil {
		return codeedit.Found{}, err
	}
	return codeedit.Search(files, in.Query)
}

func findTypeErrors(call *Call, in Body[CodeChanges]) (codeedit.Problems, error) {
	_, files, err := in.Body.resolve(call)
	if err != nil {
		return codeedit.Problems{}, err
	}
	failure, err := call.Agent.Project(call.Session.ID).Typecheck(call.Context(), in.Body.Base, files)
	return codeedit.ProblemsIn(failure), err
}

func saveCode(call *Call, in Body[CodeChanges]) (Accepted, error) {
	base, files, err := in.Body.resolve(call)
	if err != nil {
		return Accepted{}, err
	}
	edit := handedit.Edit{Base: in.Body.Base, Files: files, Summary: cmp.Or(in.Body.Summary, codeedit.Summary(base, files))}
	inputID, err := call.Agent.Project(call.Session.ID).Save(call.Context(), edit)
	return Accepted{SessionID: call.Session.ID, InputID: inputID}, err
}

func saveProgress(_ *Call, state *session.State, in saveQuery) (SaveProgress, error) {
	isIt := func(input session.Input) bool { return input.ID == in.InputID }
	made := slices.IndexFunc(state.Versions, func(version session.Version) bool { return version.InputID == in.InputID })
	switch {
	case !slices.Contains(state.InputsFrom(0), in.InputID):
		return SaveProgress{}, refusal.New(http.StatusNotFound, "there is no such save")
	case made >= 0:
		return SaveProgress{"saved", made + 1}, nil
	case slices.ContainsFunc(state.Queue, isIt), state.Running != nil && isIt(*state.Running):
		return SaveProgress{State: "waiting"}, nil
	}
	return SaveProgress{State: "dropped"}, nil
}
