package store

import "sync"

// watchers wakes the followers of a session when its log grows.
type watchers struct {
	mu        sync.Mutex
	bySession map[string]map[chan struct{}]bool
}

func (w *watchers) watch(id string) (news <-chan struct{}, stop func()) {
	signal := make(chan struct{}, 1)
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.bySession == nil {
		w.bySession = map[string]map[chan struct{}]bool{}
	}
	if w.bySession[id] == nil {
		w.bySession[id] = map[chan struct{}]bool{}
	}
	w.bySession[id][signal] = true
	return signal, func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		delete(w.bySession[id], signal)
		if len(w.bySession[id]) == 0 {
			delete(w.bySession, id)
		}
	}
}

func (w *watchers) wake(id string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for signal := range w.bySession[id] {
		select {
		case signal <- struct{}{}:
		default: // already woken
		}
	}
}
