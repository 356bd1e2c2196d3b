// Package api serves /api/v1: what Eve's protocol lacks.
package api

import (
	"net/http"

	"github.com/gorilla/mux"

	"github.com/eveable/eveable/agent"
	"github.com/eveable/eveable/channels/web"
	"github.com/eveable/eveable/internal/workspace"
)

// Register adds the API's routes.
func Register(router *mux.Router, root *agent.Agent) {
	router.Handle("/api/v1/sessions/{id}/export", web.Handler(func(w http.ResponseWriter, r *http.Request) error {
		found, err := web.Session(r, root.Store, mux.Vars(r)["id"])
		if err != nil {
			return err
		}
		version, files, err := root.Files(r.Context(), found.ID, 0)
		if err != nil {
			return err
		}
		w.Header().Set("Content-Type", "application/zip")
		_ = workspace.Zip(w, files, version.At) // the client has gone
		return nil
	})).Methods(http.MethodGet)
}
