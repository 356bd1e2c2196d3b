package store

import (
	"maps"
	"slices"
	"strings"
	"sync"
)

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

// wakeAll is for when news may have been missed.
func (w *watchers) wakeAll() {
	w.mu.Lock()
	ids := slices.Collect(maps.Keys(w.bySession))
	w.mu.Unlock()
	for _, id := range ids {
		w.wake(id)
	}
}

// Followers counts the calls of Follow that are under way.
func (s *Store) Followers() (count int) {
	s.watchers.mu.Lock()
	defer s.watchers.mu.Unlock()
	for topic, signals := range s.watchers.bySession {
		if !strings.HasPrefix(topic, settingTopic("")) {
			count += len(signals)
		}
	}
	return count
}
