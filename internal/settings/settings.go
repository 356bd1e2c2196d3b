// Package settings keeps what an admin saves in the studio, encrypted, and layers it under the environment.
//
// A saved key goes only to the endpoint that it was saved for, and a key from the environment only to the
// environment's endpoint. Nothing here hands a key back to a user.
package settings

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"sync"

	"github.com/eveable/eveable/internal/config"
	"github.com/eveable/eveable/internal/store"
	"github.com/eveable/eveable/internal/vault"
)

const storedName = "services"

// Settings is the configuration as it stands. It is safe for concurrent use.
type Settings struct {
	env      environment
	database *store.Store
	secrets  *vault.Vault

	mu      sync.RWMutex
	stored  saved
	current config.Config
}

// Open reads the saved settings.
func Open(ctx context.Context, values config.Values, database *store.Store, secrets *vault.Vault) (*Settings, error) {
	parsed, err := config.Parse(values)
	if err != nil {
		return nil, err
	}
	s := &Settings{env: environment{values, parsed}, database: database, secrets: secrets}
	sealed, err := database.Setting(ctx, storedName)
	if err == nil {
		err = secrets.Open(storedName, sealed, &s.stored)
	}
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return nil, err
	}
	s.current, err = s.env.over(s.stored)
	return s, err
}

// Config is the environment over the saved settings.
func (s *Settings) Config() config.Config {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.current
}

// Try is what Config would be after a change. It saves nothing. A bad change is an *InvalidError.
func (s *Settings) Try(service string, change Change) (config.Config, error) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	next, err := s.env.with(s.stored, service, change)
	if err != nil {
		return config.Config{}, err
	}
	return s.env.over(next)
}

// Save stores a change, which holds from the next turn on. A bad change is an *InvalidError.
func (s *Settings) Save(ctx context.Context, service string, change Change) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	next, err := s.env.with(s.stored, service, change)
	if err != nil {
		return err
	}
	layered, err := s.env.over(next)
	if err != nil {
		return err
	}
	sealed, err := s.secrets.Seal(storedName, next)
	if err == nil {
		err = s.database.PutSetting(ctx, storedName, sealed)
	}
	if err == nil {
		s.stored, s.current = next, layered
	}
	return err
}

// Source is where a value comes from. It is empty for one that is unset or a default.
type Source string

// The sources.
const (
	FromEnvironment Source = "environment"
	FromSaved       Source = "saved"
)

// Description is one service's settings, without its key.
type Description struct {
	Service   string  `json:"service"`
	URL       string  `json:"url,omitempty"`
	URLSource Source  `json:"urlSource,omitempty"` // of the model only
	KeySource Source  `json:"keySource,omitempty"`
	Fields    []Field `json:"fields,omitempty"`
}

// Field is a setting that is no secret.
type Field struct {
	Name   string `json:"name"`
	Value  string `json:"value,omitempty"`
	Source Source `json:"source,omitempty"`
}

// Describe says how each service is set up.
func (s *Settings) Describe() []Description {
	s.mu.RLock()
	defer s.mu.RUnlock()
	var descriptions []Description
	for _, name := range Services {
		fixed, _ := serviceIn(s.env.config, name)
		found, _ := serviceIn(s.current, name)
		description := Description{Service: name, URL: withoutSecrets(found.URL), KeySource: source(fixed.Key, found.Key)}
		if name == Model {
			description.URLSource = source(fixed.URL, found.URL)
		}
		for _, field := range found.fields {
			given, kept := s.env.field(field), s.stored.Entries[slot(name, found.URL)].Fields[field]
			description.Fields = append(description.Fields, Field{field, cmp.Or(given, kept), source(given, kept)})
		}
		descriptions = append(descriptions, description)
	}
	return descriptions
}

func source(given, kept string) Source {
	if given != "" {
		return FromEnvironment
	} else if kept != "" {
		return FromSaved
	}
	return ""
}

func withoutSecrets(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	parsed.User, parsed.RawQuery = nil, ""
	return parsed.String()
}
