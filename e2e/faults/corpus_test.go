package faults_test

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/starter"
	"github.com/eveable/eveable/tools/acceptance"
)

// app is one archive of testdata, on today's starter.
type app struct {
	source        session.Source
	files, checks spec.Tree
	faults        []fault
}

type fault struct {
	Kind, What string
	// An edit with no Old adds a file.
	Edits []struct{ Path, Old, New string }
}

func appNames(t *testing.T) (names []string) {
	paths, err := filepath.Glob("testdata/*.txtar")
	require.NoError(t, err)
	for _, path := range paths {
		names = append(names, strings.TrimSuffix(filepath.Base(path), ".txtar"))
	}
	return names
}

func load(t *testing.T, name string) app {
	archive, err := txtar.ParseFile(filepath.Join("testdata", name+".txtar"))
	require.NoError(t, err)
	a := app{checks: spec.Tree{}}
	require.NoError(t, json.Unmarshal(archive.Comment, &a.source))
	a.files, err = starter.NewApp(a.source.Brief, a.source.Architecture.Features...)
	require.NoError(t, err)
	for _, file := range archive.Files {
		switch {
		case strings.HasPrefix(file.Name, acceptance.Folder):
			a.checks[file.Name] = file.Data
		case len(file.Data) == 0:
			delete(a.files, file.Name)
		default:
			a.files[file.Name] = file.Data
		}
	}
	planted, err := os.ReadFile(filepath.Join("testdata", name+".faults.json"))
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(planted, &a.faults))
	return a
}

// with is the app with a fault, which may be the zero one.
func (a app) with(t *testing.T, f fault) spec.Tree {
	files := maps.Clone(a.files)
	for _, edit := range f.Edits {
		require.Equal(t, 1, bytes.Count(files[edit.Path], []byte(edit.Old)), "%s: the place in %s", f.What, edit.Path)
		files[edit.Path] = bytes.Replace(files[edit.Path], []byte(edit.Old), []byte(edit.New), 1)
	}
	return starter.Completed(files)
}

func TestEveryFaultStillFitsItsAppAndEveryRequirementHasItsCheck(t *testing.T) {
	names := appNames(t)
	require.NotEmpty(t, names)
	for _, name := range names {
		a := load(t, name)
		sound := a.with(t, fault{})
		for _, f := range a.faults {
			assert.False(t, a.with(t, f).Equal(sound), f.What)
		}
		suite := acceptance.SuiteOf(a.checks, a.source.Brief.Requirements)
		for _, requirement := range a.source.Brief.Requirements {
			assert.NotEmpty(t, suite.Body(requirement), "%s: %s", name, requirement.Text)
		}
	}
}
