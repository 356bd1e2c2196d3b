package api

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"net/http"
	"time"

	"github.com/eveable/eveable/agent"
	"github.com/eveable/eveable/agent/screens"
	"github.com/eveable/eveable/internal/revision"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/tools/stillpage"
)

// DirectionList is the looks of the design that awaits approval. After the build it has the one that was built.
type DirectionList struct {
	Chosen     int         `json:"chosen" doc:"The number of the direction that approval builds."`
	Revision   string      `json:"revision"`
	Directions []Direction `json:"directions"`
}

// Direction is one look.
type Direction struct {
	Number int `json:"number"`
	spec.DesignSpec
	ScreenURL string `json:"screenUrl"`
}

type directionPath struct {
	Number int `path:"direction" minimum:"0" doc:"From 1. 0 is the chosen one."`
}

type directionChoice struct {
	Number int `json:"number" minimum:"1"`
}

func directionRoutes(root *agent.Agent) []Route {
	board := screens.New(root.Store, root.Provider, func() bool { return root.Config().Model.Configured() })
	return []Route{
		JSON("GET /sessions/{id}/directions", "listDirections", "List the design's directions", ofState(listDirections)),
		JSON("PUT /sessions/{id}/directions/chosen", "chooseDirection", "Choose the direction that approval builds",
			func(call *Call, in Body[directionChoice]) (None, error) {
				return None{}, board.Choose(call.Context(), call.Session.ID, in.Body.Number)
			}).ifUnchanged("the list's revision"),
		Raw("GET /sessions/{id}/directions/{direction}/screen", "getFirstScreen", "See a direction's first screen", "text/html",
			func(call *Call, in directionPath) error { return serveFirstScreen(call, board, in.Number) }),
	}
}

func listDirections(call *Call, state *session.State, _ None) (DirectionList, error) {
	brief, err := screens.BriefOf(state)
	if err != nil {
		return DirectionList{}, err
	}
	found := DirectionList{Chosen: brief.Design.Chosen(), Revision: revision.Of(brief.Design.Looks())}
	for i, look := range brief.Design.Looks() {
		address := fmt.Sprintf("%s/sessions/%s/directions/%d/screen", Prefix, call.Session.ID, i+1)
		found.Directions = append(found.Directions, Direction{i + 1, look, address})
	}
	return found, nil
}

func serveFirstScreen(call *Call, board *screens.Screens, number int) error {
	state, err := call.state()
	if err != nil {
		return err
	}
	page, err := board.Page(call.Context(), call.Session.ID, state, number)
	if err != nil {
		return err
	}
	header := call.Writer.Header()
	header.Set("Content-Type", "text/html; charset=utf-8")
	header.Set("Content-Security-Policy", stillpage.Policy)
	header.Set("Cache-Control", "private, no-cache")
	header.Set("ETag", fmt.Sprintf(`"%x"`, sha256.Sum256(page)))
	http.ServeContent(call.Writer, call.Request, "", time.Time{}, bytes.NewReader(page))
	return nil
}
