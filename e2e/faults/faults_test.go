// Package faults_test measures the gates: how many planted faults they catch, and how often they fail a sound app.
package faults_test

import (
	"flag"
	"fmt"
	"io"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/agent"
	"github.com/eveable/eveable/internal/gitstore"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/internal/store/storetest"
	"github.com/eveable/eveable/server/servertest"
)

var (
	apps      = flag.String("apps", "runs", "a pattern for the apps to try")
	faults    = flag.String("faults", "^3 ", `a pattern for the faults to plant, each of which is named "NUMBER KIND"`)
	soundRuns = flag.Int("sound", 1, "how often each app is checked with no fault")
)

func TestTheGatesPassASoundAppAndNoSpoiledOne(t *testing.T) {
	for _, name := range appNames(t) {
		if regexp.MustCompile(*apps).MatchString(name) {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				try(t, name)
			})
		}
	}
}

// open has no model, so the checks are neither mended nor added to, and nothing is repaired.
func open(t *testing.T, name string) (app, *project) {
	a, service := load(t, name), servertest.Start(t, servertest.Options{Sandbox: true, NoModel: true})
	id := storetest.Session(t, service.Agent.Store, name).ID
	p := &project{service, id, gitstore.Repo{Blobs: service.Agent.Store.Blobs(), Session: id}, a.source}
	var err error
	p.source.Checks, err = p.repo.Commit(t.Context(), "", a.checks, "Checks")
	require.NoError(t, err)
	require.NoError(t, service.Agent.Store.Sessions().Record(t.Context(), id, session.TurnStarted{}, session.TurnEnded{}))
	return a, p
}

func try(t *testing.T, name string) {
	a, p := open(t, name)
	for run := range *soundRuns {
		t.Run(fmt.Sprint("sound ", run+1), func(t *testing.T) {
			found := p.check(t, a.with(t, fault{}))
			assert.Equal(t, session.OutcomePreviewReady, found.outcome, "a false alarm")
		})
	}
	for i, f := range a.faults {
		if title := fmt.Sprint(i+1, " ", f.Kind); regexp.MustCompile(*faults).MatchString(title) {
			t.Run(title, func(t *testing.T) {
				found := p.check(t, a.with(t, f))
				assert.NotEqual(t, session.OutcomePreviewReady, found.outcome, "missed: %s", f.What)
				assert.NotContains(t, found.objectors, spec.GateBuild, "a fault that does not compile proves nothing")
			})
		}
	}
}

type project struct {
	service *servertest.Service
	id      string
	repo    gitstore.Repo
	source  session.Source
}

type verdict struct {
	outcome   session.Outcome
	objectors []spec.Gate
}

// check takes files through every gate as the project's next version.
func (p *project) check(t *testing.T, files spec.Tree) verdict {
	ctx, sessions := t.Context(), p.service.Agent.Store.Sessions()
	before := p.service.State(&servertest.Chat{ID: p.id})
	head, _ := before.Head()
	commit, err := p.repo.Commit(ctx, head.Commit, files, t.Name())
	require.NoError(t, err)
	version := session.Version{Number: head.Number + 1, Commit: commit, Source: p.source}
	require.NoError(t, sessions.Record(ctx, p.id, session.VersionSaved{Version: version}))
	_, err = p.service.Agent.Submit(ctx, p.id, agent.Message{Command: &session.Command{Name: session.CommandRecheck}})
	require.NoError(t, err)
	return p.await(t, before.Next)
}

// await follows the log from an entry to the end of its turn.
func (p *project) await(t *testing.T, from int) (found verdict) {
	began := time.Now()
	var reply string
	err := p.service.Agent.Store.Sessions().Follow(t.Context(), p.id, from, 0, func(entries []session.Entry) error {
		for _, entry := range entries {
			switch event := entry.Event.(type) {
			case session.GateChecked:
				if event.Gate != spec.GateAll && (!event.Passed || len(event.Problems) > 0) {
					found.objectors = append(found.objectors, event.Gate)
				}
			case session.Concluded:
				found.outcome = event.Outcome
			case session.Said:
				reply = event.Text
			case session.TurnEnded:
				require.Nil(t, event.Error, "the turn gave no verdict")
				return io.EOF
			}
		}
		return nil
	})
	require.ErrorIs(t, err, io.EOF)
	t.Logf("%s in %s, objected: %v", found.outcome, time.Since(began).Round(time.Second), found.objectors)
	if found.outcome != session.OutcomePreviewReady {
		t.Log(strings.Join(strings.Fields(reply), " "))
	}
	return found
}
