package apps

import (
	"context"
	"errors"
)

// Flush saves the data of every app that has changed it.
func (p *Pool) Flush(ctx context.Context) (err error) {
	for _, app := range p.all() {
		err = errors.Join(err, app.Flush(ctx))
	}
	return err
}

// Sandboxes counts the apps that have one.
func (p *Pool) Sandboxes() (count int) {
	for _, app := range p.all() {
		app.mu.Lock()
		if app.idle != nil {
			count++
		}
		app.mu.Unlock()
	}
	return count
}

// Roomy reports whether a sandbox that may never be used can be spared. Half the places are kept for those that are.
func (p *Pool) Roomy() bool { return p.Sandboxes() < p.options.MaxSandboxes/2 }
