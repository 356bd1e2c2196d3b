package docker

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/docker/docker/api/types/container"
	"github.com/docker/docker/api/types/filters"
	"github.com/gofrs/flock"
)

const (
	installationLabel = "dev.eveable.installation"
	ownerLabel        = "dev.eveable.owner"
	ownerSuffix       = ".owner"
)

// owner is a Provider as other processes see it: alive for as long as its file is locked.
type owner struct {
	id   string
	lock *flock.Flock
}

func newOwner(dir string) (*owner, error) {
	id := rand.Text()
	o := &owner{id: id, lock: flock.New(filepath.Join(dir, id+ownerSuffix))}
	return o, o.lock.Lock()
}

func (p *Provider) alive(id string) bool {
	lock := flock.New(filepath.Join(p.locks, filepath.Base(id)+ownerSuffix))
	defer lock.Close()
	free, err := lock.TryLock()
	return err != nil || !free
}

// sweep removes this installation's containers whose owner has died. Most end by themselves, but not one that had
// yet to start or whose supervisor was stopped.
func (p *Provider) sweep(ctx context.Context) error {
	containers, err := p.engine.ContainerList(ctx, container.ListOptions{
		All: true, Filters: filters.NewArgs(filters.Arg("label", installationLabel+"="+p.options.Installation)),
	})
	if err != nil {
		return fmt.Errorf("listing containers: %w", err)
	}
	for _, found := range containers {
		if !p.alive(found.Labels[ownerLabel]) {
			err = errors.Join(err, p.remove(found.ID))
		}
	}
	entries, _ := os.ReadDir(p.locks)
	for _, entry := range entries {
		id, isOwner := strings.CutSuffix(entry.Name(), ownerSuffix)
		// A new file may be about to be locked.
		if info, err := entry.Info(); err == nil && isOwner && time.Since(info.ModTime()) > time.Minute && !p.alive(id) {
			_ = os.Remove(filepath.Join(p.locks, entry.Name()))
		}
	}
	return err
}
