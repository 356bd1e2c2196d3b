package server

import (
	"github.com/gorilla/mux"

	"github.com/eveable/eveable/channels/api"
	"github.com/eveable/eveable/channels/studio"
	"github.com/eveable/eveable/channels/web"
)

// forClients are the paths that take a client link's code in place of an account.
var forClients = []string{api.ClientPagePath, studio.ClientPreviewPath, api.ClientCommentsPath}

// share adds the pages for members and clients, and cuts off a member who is removed.
func (s *Server) share(router *mux.Router) {
	router.Use(web.WhileMember(s.Agent.Store))
	studio.RegisterSharing(router, s.Agent, s.previews, isLoopback(s.auth.Service.Hostname()))
}
