package studio

import (
	"net/http"

	"github.com/a-h/templ"

	"github.com/eveable/eveable/agent/turn"
	"github.com/eveable/eveable/channels/studio/view"
	"github.com/eveable/eveable/channels/web"
	"github.com/eveable/eveable/internal/instructions"
	"github.com/eveable/eveable/internal/refusal"
	"github.com/eveable/eveable/subagents/brand"
)

func (s *studio) brandPage(_ http.ResponseWriter, r *http.Request) (templ.Component, error) {
	if !web.UserOf(r).Admin {
		return nil, refusal.New(http.StatusForbidden, "only an admin may change the brand")
	}
	kit, err := brand.Load(r.Context(), s.agent.Store)
	return view.BrandPage(web.UserOf(r), kit.Brand), err
}

func (s *studio) instructions(r *http.Request, project *view.Project) (templ.Component, error) {
	text, err := instructions.Of(r.Context(), s.agent.Store, project.ID)
	if err != nil {
		return nil, err
	}
	documents, err := turn.Material(r.Context(), s.agent.Store, project.ID, project.State.Talk.Uploads)
	return view.Instructions(project, text, documents), err
}
