package studio

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"github.com/a-h/templ"
	"github.com/gorilla/mux"

	"github.com/eveable/eveable/channels/studio/view"
	"github.com/eveable/eveable/channels/web"
	"github.com/eveable/eveable/internal/refusal"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/store"
)

const projectsAtATime = 48

func (s *studio) home(_ http.ResponseWriter, r *http.Request) (templ.Component, error) {
	owners, err := web.OwnersFor(r, s.agent.Store)
	if err != nil {
		return nil, err
	}
	all, err := web.Sessions(r, s.agent.Store)
	home := view.Home{User: web.UserOf(r), Owners: owners, HasModel: s.agent.Config().Model.Configured(), Query: r.FormValue("q")}
	home.Projects = slices.DeleteFunc(all, func(found store.Session) bool {
		return !web.Matches(home.Query, found.Title+" "+owners[found.Owner]+found.SharedBy)
	})
	asked, _ := strconv.Atoi(r.FormValue("show"))
	if shown := max(asked, projectsAtATime); len(home.Projects) > shown {
		home.Projects = home.Projects[:shown]
		home.More = "/?" + url.Values{"q": {home.Query}, "show": {strconv.Itoa(shown + projectsAtATime)}}.Encode()
	}
	return view.HomePage(home), err
}

func (s *studio) settingsPage(_ http.ResponseWriter, r *http.Request) (templ.Component, error) {
	if !web.UserOf(r).Admin {
		return nil, refusal.New(http.StatusForbidden, "only an admin may see the settings")
	}
	return view.SettingsPage(web.UserOf(r), s.settings.Describe()), nil
}

func (s *studio) project(w http.ResponseWriter, r *http.Request) (templ.Component, error) {
	chat, err := s.chat(r)
	if err != nil {
		return nil, err
	}
	project := chat.Project
	tab := cmp.Or(mux.Vars(r)["tab"], project.FirstTab())
	panel, err := s.panel(r, project, tab)
	w.Header().Set("Content-Security-Policy", policy+"; frame-src 'self' "+project.PreviewURL)
	return view.ProjectPage(web.UserOf(r), chat, tab, panel), err
}

// load reads the session that the path names, if the sender may see it.
func (s *studio) load(r *http.Request) (*view.Project, error) {
	found, err := web.Session(r, s.agent.Store, mux.Vars(r)["id"])
	if err != nil {
		return nil, err
	}
	state, err := s.agent.Store.Sessions().State(r.Context(), found.ID)
	return &view.Project{ID: found.ID, PreviewURL: s.agent.Links.Preview(found), State: state, Role: found.Role}, err
}

// chat is load with the transcript, which is the caller's to move on. It decodes only what is new since the last read.
func (s *studio) chat(r *http.Request) (*view.Chat, error) {
	found, err := web.Session(r, s.agent.Store, mux.Vars(r)["id"])
	if err != nil {
		return nil, err
	}
	previewURL := s.agent.Links.Preview(found)
	chat, known := s.chats.Get(found.ID)
	if !known || chat.Project.PreviewURL != previewURL {
		chat = &view.Chat{Project: &view.Project{ID: found.ID, PreviewURL: previewURL, State: &session.State{}}}
	}
	next := chat.Project.State.Next
	entries, err := s.agent.Store.Sessions().LogFrom(r.Context(), found.ID, max(0, next-1))
	if err != nil {
		return nil, err
	}
	chat = chat.Clone()
	for _, entry := range entries[min(1, next):] {
		chat.Apply(entry)
	}
	s.chats.Add(found.ID, chat)
	chat = chat.Clone()
	chat.Project.Role = found.Role
	return chat, nil
}
