package main

import (
	"context"

	"github.com/eveable/eveable/internal/spec"
)

// forgetfulStore keeps nothing, since each sample is used once.
type forgetfulStore struct{}

func (forgetfulStore) LastGood(context.Context, string) (spec.Tree, error) { return nil, nil }
func (forgetfulStore) LoadData(context.Context, string) ([]byte, error)    { return nil, nil }
func (forgetfulStore) SaveData(context.Context, string, []byte) error      { return nil }
