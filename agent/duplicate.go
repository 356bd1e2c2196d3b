package agent

import (
	"context"
	"net/http"
	"time"

	"github.com/google/uuid"

	"github.com/eveable/eveable/agent/turn"
	"github.com/eveable/eveable/internal/refusal"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/store"
)

// copiedBlobs begin the names of what a duplicate takes along. Saved values, approvals and dumps are blobs too, and stay behind.
var copiedBlobs = []string{"git/", "assets/", turn.ImageBlob(""), "material/", "instructions"}

const duplicateReply = "This is a copy, with the original’s versions, pictures and checks. It is not published, " +
	"and has none of the original’s chat, data, keys, domains or members. Changes here leave the original as it is."

// Duplicate makes a user a project of their own from this one's versions.
// It gets no stored build, which holds the original's key for server actions, so the first visit to its preview makes one.
func (p Project) Duplicate(ctx context.Context, owner string) (store.Session, error) {
	a := p.agent
	log, err := a.Store.Sessions().Log(ctx, p.id)
	if err != nil {
		return store.Session{}, err
	}
	original := session.Fold(log)
	if original.Repo != nil {
		return store.Session{}, refusal.New(http.StatusConflict, "a session about a repository cannot be duplicated")
	} else if len(original.Versions) == 0 {
		return store.Session{}, refusal.New(http.StatusConflict, "nothing has been built here yet, so there is nothing to duplicate")
	}
	if err := a.services.Allowance(owner).CheckBuilds(ctx); err != nil {
		return store.Session{}, err
	}
	if err := a.Store.Usage().Charge(ctx, owner, store.DailyUsage{Builds: 1}); err != nil {
		return store.Session{}, err
	}
	created := a.newSession(owner, false)
	log = session.CopyOf(log, uuid.NewString(), session.Title("Copy of "+original.Title), duplicateReply, time.Now())
	if err := a.Store.Sessions().CreateCopy(ctx, created, log, p.id, copiedBlobs); err != nil {
		return store.Session{}, err
	}
	return a.Store.Sessions().Find(ctx, created.ID)
}
