package api

import (
	"net/http"

	"github.com/eveable/eveable/agent/turn"
	"github.com/eveable/eveable/internal/instructions"
	"github.com/eveable/eveable/internal/refusal"
	"github.com/eveable/eveable/internal/revision"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/subagents/brand"
)

// MaterialList is what was read from each attached document, oldest first.
type MaterialList struct {
	Material []spec.Material `json:"material"`
}

// Instructions go to every planner and writer of a project.
type Instructions struct {
	Text     string `json:"text"`
	Revision string `json:"revision,omitempty" doc:"Send it as If-Match."`
}

// BrandKit is what new designs follow. Any part may be left out.
type BrandKit struct {
	spec.Brand
	NewLogo  []byte `json:"newLogo,omitempty" encoding:"BASE64" doc:"A picture to become the logo. Without one, the logo stays if logo is set."`
	Revision string `json:"revision,omitempty" doc:"Send it as If-Match."`
}

var materialRoutes = []Route{
	JSON("GET /sessions/{id}/material", "listMaterial", "Read what was found in the attached documents",
		ofState(func(call *Call, state *session.State, _ None) (MaterialList, error) {
			all, err := turn.Material(call.Context(), call.Agent.Store, call.Session.ID, state.Talk.Uploads)
			return MaterialList{list(all)}, err
		})),
	JSON("GET /sessions/{id}/instructions", "getInstructions", "Read the standing instructions", getInstructions),
	JSON("PUT /sessions/{id}/instructions", "setInstructions", "Replace the standing instructions", setInstructions).
		ifUnchanged("their revision"),
	JSON("GET /brand", "getBrand", "Read the team's brand kit", getBrand).ForAdmins(),
	JSON("PUT /brand", "setBrand", "Replace the team's brand kit", setBrand).ForAdmins().ifUnchanged("its revision"),
	Raw("GET /brand/logo", "getBrandLogo", "Read the brand's logo", "image/*", getBrandLogo).ForAdmins(),
}

func getInstructions(call *Call, _ None) (Instructions, error) {
	text, err := instructions.Of(call.Context(), call.Agent.Store, call.Session.ID)
	return Instructions{text, revision.Of(text)}, err
}

func setInstructions(call *Call, in Body[Instructions]) (Instructions, error) {
	redact, err := call.Agent.Project(call.Session.ID).Redactor(call.Context())
	if err == nil {
		err = instructions.Set(call.Context(), call.Agent.Store, call.Session.ID, in.Body.Text, redact)
	}
	if err != nil {
		return Instructions{}, err
	}
	return getInstructions(call, None{})
}

func getBrand(call *Call, _ None) (BrandKit, error) {
	kit, err := brand.Load(call.Context(), call.Agent.Store)
	return BrandKit{Brand: kit.Brand, Revision: revision.Of(kit.Brand)}, err
}

func setBrand(call *Call, in Body[BrandKit]) (BrandKit, error) {
	if err := brand.Save(call.Context(), call.Agent.Store, brand.Kit{Brand: in.Body.Brand, Picture: in.Body.NewLogo}); err != nil {
		return BrandKit{}, err
	}
	return getBrand(call, None{})
}

func getBrandLogo(call *Call, _ None) error {
	kit, err := brand.Load(call.Context(), call.Agent.Store)
	if err == nil && kit.Logo == "" {
		return refusal.New(http.StatusNotFound, "the brand has no logo")
	} else if err == nil {
		call.servePicture(kit.Picture, "no-store")
	}
	return err
}
