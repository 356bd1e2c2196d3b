package faults_test

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/agent/onpage"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/internal/syntax"
	"github.com/eveable/eveable/internal/tables"
	sandboxapps "github.com/eveable/eveable/sandbox/apps"
	"github.com/eveable/eveable/sandbox/apps/appstest"
	"github.com/eveable/eveable/sandbox/workbench"
	"github.com/eveable/eveable/starter"
	"github.com/eveable/eveable/tools/acceptance"
	"github.com/eveable/eveable/tools/origin"
)

var (
	captures = flag.String("captures", "", "a folder for the pages' texts, which turns on the measurement of editing on the page")

	// A build in which each written text is between these shows where every run of its pages comes from.
	marked     = regexp.MustCompile(`(?s)\x{e000}(\d+)\x{e001}(.*?)\x{e002}`)
	marks      = regexp.MustCompile(`\x{e000}\d+\x{e001}|\x{e002}`)
	capitalled = regexp.MustCompile(`^\s*\p{Lu}[\p{Ll} ]`)
)

type captured struct {
	Elements []origin.Element
	Values   []string // of the database
}

// shownStrings picks, by their form alone, the strings of a file that may be shown.
func shownStrings(file *syntax.File) map[*syntax.Node]bool {
	shown := map[*syntax.Node]bool{}
	var addChild func(*syntax.Node)
	addChild = func(node *syntax.Node) {
		switch {
		case node.Kind == syntax.String:
			shown[node] = strings.ContainsFunc(node.Text, unicode.IsLetter)
		case node.Kind == syntax.If, node.Kind == syntax.Binary && !strings.Contains(node.Text, "="):
			for _, kid := range node.Kids[1:] {
				addChild(kid)
			}
		case node.Kind == syntax.Template:
			for _, kid := range node.Kids {
				addChild(kid)
			}
		}
	}
	for _, element := range file.Elements() {
		for _, child := range element.Kids[3:] {
			addChild(child)
		}
	}
	for parent := range file.Body.All() {
		for i, node := range parent.Kids {
			if node.Kind == syntax.Template && strings.HasPrefix(file.Path, "lib/") {
				addChild(node)
			}
			isName := parent.Kind == syntax.Member || parent.Kind == syntax.Property && i == 0
			if node.Kind == syntax.String && !isName && capitalled.MatchString(node.Text) && !strings.Contains(file.Path, "ui/") {
				shown[node] = true
			}
		}
	}
	return shown
}

// withMarks gives the strings that it marked too, in the order of their numbers.
func withMarks(t *testing.T, a app, files spec.Tree) (with spec.Tree, written []origin.Words) {
	with = maps.Clone(files)
	fresh, err := starter.NewApp(a.source.Brief, a.source.Architecture.Features...)
	require.NoError(t, err)
	for _, name := range files.Paths() {
		source, ownHelper := files[name], path.Dir(name) == "lib" && a.files[name] != nil && fresh[name] == nil
		if name == "app/about.json" {
			source = append([]byte("export default "), source...)
		} else if path.Ext(name) != ".tsx" && !strings.HasSuffix(name, "labels.ts") && !ownHelper {
			continue
		}
		file, problem := syntax.Parse(name, source)
		require.Nil(t, problem)
		shown := shownStrings(file)
		for number, node := range file.Strings() {
			if visible := strings.TrimSpace(node.Text); shown[node] {
				words := origin.Words{File: name, Number: number}
				with[name], err = origin.Reword(with[name], words,
					strings.Replace(node.Text, visible, fmt.Sprintf("\ue000%d\ue001%s\ue002", len(written), visible), 1))
				require.NoError(t, err, "%s: %q", name, node.Text)
				written = append(written, words)
			}
		}
	}
	return with, written
}

func capture(t *testing.T, files spec.Tree) (found []byte) {
	body, err := os.ReadFile("testdata/capture.mjs")
	require.NoError(t, err)
	suite := acceptance.SuiteOf(nil, nil)
	suite["r1.spec.mjs"] = fmt.Appendf(nil, `import { expect, test } from "./fixtures.mjs";
test("R1: ", async ({ page, signIn }) => {
%s});`, body)
	failure, err := appstest.New(t).Rehearse(t.Context(), files, sandboxapps.DemoData,
		func(ctx context.Context, stage workbench.Stage) (*spec.Failure, error) {
			runner, err := acceptance.On(ctx, stage)
			if err != nil {
				return nil, err
			}
			outcomes, err := runner.Run(ctx, suite, []spec.Requirement{{ID: "R1"}})
			if err == nil {
				found, err = stage.Server.Box.Read(ctx, "/tmp/captured.json", 64<<20)
			}
			assert.NoError(t, err, outcomes["R1"].Detail)
			return nil, err
		})
	require.NoError(t, errors.Join(err, failure.Err()))
	return found
}

func unmarked(element origin.Element) origin.Element {
	element.Text, element.Around = marks.ReplaceAllString(element.Text, ""), slices.Clone(element.Around)
	for i, text := range element.Around {
		element.Around[i] = marks.ReplaceAllString(text, "")
	}
	return element
}

func (c captured) search(_ context.Context, text string, _ []string) ([]tables.Holder, error) {
	if slices.ContainsFunc(c.Values, func(value string) bool { return marks.ReplaceAllString(value, "") == text }) {
		return []tables.Holder{{}}, nil
	}
	return nil, nil
}

func TestEveryClickIsPlacedRightlyOrNotAtAll(t *testing.T) {
	if *captures == "" {
		t.Skip("set -captures")
	}
	for _, name := range appNames(t) {
		if !regexp.MustCompile(*apps).MatchString(name) {
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := load(t, name)
			version := onpage.Version{Version: session.Version{Commit: name, Source: a.source}, Files: a.with(t, fault{})}
			files, written := withMarks(t, a, version.Files)
			kept := filepath.Join(*captures, name+".json")
			saved, err := os.ReadFile(kept)
			if err != nil {
				saved = capture(t, files)
				require.NoError(t, os.WriteFile(kept, saved, 0o600))
			}
			var pages captured
			require.NoError(t, json.Unmarshal(saved, &pages))
			measure(t, version, pages, written)
		})
	}
}

// measure clicks each written part of each run, and each run that has none.
func measure(t *testing.T, version onpage.Version, pages captured, written []origin.Words) {
	began := time.Now()
	source := origin.Read(version.Files)
	reading, slowest := time.Since(began), time.Duration(0)
	version.Locate(t.Context(), origin.Element{}, pages.search)
	missed, computed := map[origin.Words]string{}, map[string]string{}
	for _, element := range pages.Elements {
		clicked, parts := unmarked(element), marked.FindAllStringSubmatchIndex(element.Text, -1)
		if len(parts) == 0 {
			place := version.Locate(t.Context(), clicked, pages.search)
			computed[clicked.Text] = place.Kind
			if place.Target != "" && strings.ContainsFunc(place.Text, unicode.IsLetter) { // Its form did not get it a mark.
				assert.Equal(t, 1, strings.Count(string(version.Files[place.File]), strconv.Quote(clicked.Text)), "%q", clicked.Text)
				delete(computed, clicked.Text)
			}
		}
		for _, part := range parts {
			number, _ := strconv.Atoi(element.Text[part[2]:part[3]])
			clicked.Offset = len(utf16.Encode([]rune(marks.ReplaceAllString(element.Text[:part[0]], ""))))
			began := time.Now()
			place, want := version.Locate(t.Context(), clicked, pages.search), written[number]
			slowest = max(slowest, time.Since(began))
			if slices.ContainsFunc(pages.Values, func(seeded string) bool {
				return strings.Contains(element.Text, seeded) && strings.Contains(seeded, element.Text[part[0]:part[1]])
			}) {
				assert.Equal(t, onpage.InRow, place.Kind, clicked.Text)
				continue
			} else if place.Target == "" {
				missed[want] = fmt.Sprintf("%s %q: %s", clicked.Path, clicked.Text, place.Reason)
				continue
			}
			got := source.Find(clicked).Words
			assert.Equal(t, want, origin.Words{File: got.File, Number: got.Number}, "%s %q", clicked.Path, clicked.Text)
			missed[want] += ""
		}
	}
	count := func(all []string, wanted string) int {
		return len(slices.DeleteFunc(all, func(one string) bool { return one != wanted }))
	}
	t.Logf("%d of %d written texts were placed at every click, and %d of %d other texts are rows; %d runs, read in %s, slowest click %s",
		count(slices.Collect(maps.Values(missed)), ""), len(missed), count(slices.Collect(maps.Values(computed)), onpage.InRow), len(computed),
		len(pages.Elements), reading.Round(time.Millisecond), slowest.Round(time.Millisecond))
	for _, why := range missed {
		if why != "" {
			t.Log("not placed:", why)
		}
	}
}
