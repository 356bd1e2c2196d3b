package account

import (
	"context"
	"errors"
	"net/http"

	"github.com/eveable/eveable/internal/refusal"
	"github.com/eveable/eveable/internal/store"
)

// HandOn gives a removed user's work to the user with a name: all of it, or only one session or workspace.
// A workspace and its sessions stay together.
func (a *Accounts) HandOn(ctx context.Context, from, toName, only string) error {
	if _, err := a.store.Users().Find(ctx, from); err == nil {
		return refusal.New(http.StatusConflict, "only a removed user's work can be handed on")
	} else if !errors.Is(err, store.ErrNotFound) {
		return err
	}
	heir, err := a.Named(ctx, toName)
	if err != nil {
		return explain(err, "user")
	}
	sessions, sessionsErr := a.store.Sessions().List(ctx, from)
	workspaces, err := a.store.Workspaces().List(ctx, from)
	if err := errors.Join(sessionsErr, err); err != nil {
		return err
	}
	for _, found := range sessions {
		if found.ID == only && found.Workspace != "" {
			only = found.Workspace
		}
	}
	var ids []string
	for _, found := range sessions {
		if only == "" || only == found.ID || only == found.Workspace {
			ids = append(ids, found.ID)
		}
	}
	for _, found := range workspaces {
		if only == "" || only == found.ID {
			ids = append(ids, found.ID)
		}
	}
	if len(ids) == 0 {
		return refusal.New(http.StatusNotFound, "that user left no such work, or it has been handed on already")
	}
	return a.store.Users().HandOn(ctx, from, heir.ID, ids)
}
