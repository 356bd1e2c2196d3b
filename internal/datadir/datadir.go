// Package datadir gives a data folder to one process at a time, and tells the others where to find it.
package datadir

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

const (
	lockFile    = "lock"
	addressFile = "address"
)

// InUseError means that another process has the folder.
type InUseError struct {
	Dir string
	// URL is where that process answers. It is empty while the process is still starting.
	URL string
}

func (e *InUseError) Error() string {
	if e.URL == "" {
		return fmt.Sprintf("another Eveable is starting on the data folder %s", e.Dir)
	}
	return fmt.Sprintf("another Eveable, at %s, is using the data folder %s", e.URL, e.Dir)
}

// Held is a locked folder. The system releases it if the process dies.
type Held struct {
	dir  string
	lock *flock.Flock
}

// Lock takes the folder, making it if need be.
func Lock(dir string) (*Held, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	held := &Held{dir: dir, lock: flock.New(filepath.Join(dir, lockFile))}
	if locked, err := held.lock.TryLock(); err != nil {
		return nil, err
	} else if !locked {
		address, _ := os.ReadFile(filepath.Join(dir, addressFile)) // missing while it starts
		return nil, &InUseError{Dir: dir, URL: string(address)}
	}
	return held, held.forgetAddress()
}

// Announce says where this process answers.
func (h *Held) Announce(url string) error {
	return os.WriteFile(filepath.Join(h.dir, addressFile), []byte(url), 0o600)
}

// Release lets the folder go.
func (h *Held) Release() error { return errors.Join(h.forgetAddress(), h.lock.Unlock()) }

func (h *Held) forgetAddress() error {
	if err := os.Remove(filepath.Join(h.dir, addressFile)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
