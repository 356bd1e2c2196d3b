package studio

import (
	"cmp"
	"net/http"
	"strconv"

	"github.com/a-h/templ"
	"github.com/gorilla/mux"

	"github.com/eveable/eveable/channels/studio/view"
	"github.com/eveable/eveable/internal/inbox"
	"github.com/eveable/eveable/internal/refusal"
	"github.com/eveable/eveable/internal/session"
)

func (s *studio) panelFragment(w http.ResponseWriter, r *http.Request) error {
	project, err := s.load(r)
	if err != nil {
		return err
	}
	tab := mux.Vars(r)["tab"]
	panel, err := s.panel(r, project, tab)
	if err == nil {
		templ.Handler(view.Panel(tab, panel)).ServeHTTP(w, r)
	}
	return err
}

func (s *studio) panel(r *http.Request, project *view.Project, tab string) (templ.Component, error) {
	if tab == "instructions" {
		return s.instructions(r, project)
	} else if project.State.Repo != nil {
		return s.repoPanel(r, project, tab)
	}
	switch tab {
	case "preview":
		return templ.NopComponent, nil
	case "files":
		return view.CodeEditor(project, r.URL.RawQuery), nil
	case "versions":
		return s.versions(r, project)
	case "requirements":
		version, err := chosenVersion(r, project)
		return view.Requirements(project, version), err
	case "security":
		return view.Security(project), nil
	case "screenshots":
		return view.Screenshots(project), nil
	case "manage":
		return s.manage(r, project)
	case "inbox":
		return s.inbox(r, project)
	case "deployments":
		return s.deployments(r, project)
	case "cost":
		return view.Cost(project), nil
	}
	return nil, refusal.New(http.StatusNotFound, "a project has no such tab")
}

func (s *studio) loadAddresses(r *http.Request, project *view.Project) error {
	found, err := s.agent.Store.Sessions().Find(r.Context(), project.ID)
	if err == nil {
		project.Addresses, err = s.domains.Describe(r.Context(), found)
	}
	return err
}

func (s *studio) versions(r *http.Request, project *view.Project) (templ.Component, error) {
	if len(project.State.Versions) == 0 {
		return view.Unbuilt(), nil
	}
	version, err := chosenVersion(r, project)
	if err != nil {
		return nil, err
	}
	from, err := strconv.Atoi(cmp.Or(r.FormValue("from"), strconv.Itoa(version.Number-1)))
	if err != nil {
		return nil, refusal.New(http.StatusNotFound, "there is no such version")
	}
	changes, err := s.agent.Project(project.ID).Diff(r.Context(), from, version.Number)
	return view.Versions(project, version, from, changes), err
}

// chosenVersion is the one that the address names, or else the newest, if there is any.
func chosenVersion(r *http.Request, project *view.Project) (session.Version, error) {
	number, _ := strconv.Atoi(cmp.Or(r.FormValue("version"), strconv.Itoa(len(project.State.Versions))))
	version, ok := project.State.Version(number)
	if !ok && r.FormValue("version") != "" {
		return version, refusal.New(http.StatusNotFound, "there is no such version")
	}
	return version, nil
}

func (s *studio) inbox(r *http.Request, project *view.Project) (templ.Component, error) {
	messages, err := s.agent.Inbox.View(project.ID, "")
	if err != nil {
		return nil, err
	}
	before := r.FormValue("before")
	page, err := messages.Page(r.Context(), before, inbox.DefaultPage)
	return view.Inbox(project, page, before == ""), err
}
