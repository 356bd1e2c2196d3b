// Package api serves /api/v1: what Eve's protocol lacks. Each area is one file of routes.
package api

import (
	"cmp"
	"net/http"
	"reflect"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humamux"
	"github.com/gorilla/mux"

	"github.com/eveable/eveable/agent"
	"github.com/eveable/eveable/channels/web"
)

// Prefix is where the API is served.
const Prefix = "/api/v1"

// Register adds the API's routes, with those of areas that need more than the agent, and the document that describes them all.
func Register(router *mux.Router, root *agent.Agent, more ...Route) {
	document := &huma.OpenAPI{
		OpenAPI: "3.1.0", Info: &huma.Info{Title: "Eveable", Version: "1", License: &huma.License{Name: "MIT", Identifier: "MIT"}},
		Servers:  []*huma.Server{{URL: "/"}},
		Security: []map[string][]string{{}, {"token": {}}}, // A local caller needs no token.
		Components: &huma.Components{
			Schemas:         huma.NewMapRegistry("#/components/schemas/", schemaName),
			SecuritySchemes: map[string]*huma.SecurityScheme{"token": {Type: "http", Scheme: "bearer"}},
		},
	}
	api := humamux.New(router, huma.Config{OpenAPI: document, Formats: huma.DefaultFormats, DefaultFormat: "application/json"})
	routes := slices.Concat(
		infoRoutes, sessionRoutes, messageRoutes, eventRoutes, versionRoutes, imageRoutes, reportRoutes, requirementRoutes,
		publishRoutes, runningRoutes, workspaceRoutes, repoRoutes, mcpRoutes, more, outsideRoutes, inboxRoutes, tableRoutes,
		consoleRoutes, editRoutes, materialRoutes, codeRoutes, directionRoutes(root), detailRoutes,
	)
	for _, route := range routes {
		route.addTo(api, root)
		// OpenAPI has no place for the router's pattern.
		if folder, found := strings.CutSuffix(route.operation.Path, "{path:.+}"); found {
			document.Paths[folder+"{path}"] = document.Paths[route.operation.Path]
			delete(document.Paths, route.operation.Path)
		}
	}
	router.HandleFunc(Prefix+"/openapi.json", func(w http.ResponseWriter, _ *http.Request) {
		web.Respond(w, http.StatusOK, document)
	}).Methods(http.MethodGet)
}

// schemaName keeps apart types of one name from different packages.
func schemaName(of reflect.Type, hint string) string {
	if of.Kind() == reflect.Pointer {
		of = of.Elem()
	}
	if of.PkgPath() == reflect.TypeFor[Info]().PkgPath() || of.Name() == "" {
		return cmp.Or(of.Name(), hint)
	}
	return of.String()
}

// Info says what the service builds with.
type Info struct {
	Model    string `json:"model" doc:"The endpoint and model in use, or that there is none, in words."`
	HasModel bool   `json:"hasModel"`
	Sandbox  string `json:"sandbox"`
}

var infoRoutes = []Route{
	JSON("GET /info", "getInfo", "Say which model and sandbox are in use", func(call *Call, _ None) (Info, error) {
		models := call.Agent.Config().Model
		return Info{Model: models.String(), HasModel: models.Configured(), Sandbox: call.Agent.Provider.Name()}, nil
	}),
}

// list makes an empty list read as [] and not as null.
func list[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return items
}
