package faults_test

import (
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/agent/onpage"
	"github.com/eveable/eveable/channels/api"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/server/servertest"
	"github.com/eveable/eveable/starter"
)

// It takes the texts that TestEveryClickIsPlacedRightlyOrNotAtAll has kept.
func TestAnAppPassesItsChecksWithEveryTextAndItsThemeChanged(t *testing.T) {
	if *captures == "" {
		t.Skip("set -captures")
	}
	for _, name := range appNames(t) {
		if regexp.MustCompile(*apps).MatchString(name) {
			t.Run(name, func(t *testing.T) { rewordAll(t, name) })
		}
	}
}

func rewordAll(t *testing.T, name string) {
	saved, err := os.ReadFile(filepath.Join(*captures, name+".json"))
	require.NoError(t, err)
	var pages captured
	require.NoError(t, json.Unmarshal(saved, &pages))
	a, p := open(t, name)
	files := a.with(t, fault{})
	commit, err := p.repo.Commit(t.Context(), "", files, name)
	require.NoError(t, err)
	version := onpage.Version{Version: session.Version{Number: 1, Commit: commit, Source: p.source}, Files: files}
	require.NoError(t, p.service.Agent.Store.Sessions().Record(t.Context(), p.id, session.VersionSaved{Version: version.Version}))

	var logo strings.Builder
	require.NoError(t, png.Encode(&logo, image.NewGray(image.Rect(0, 0, 36, 36))))
	dark, _ := starter.ThemeNamed("supper")
	edits := []onpage.Edit{{Op: onpage.OpTheme, Theme: &onpage.Theme{Palette: &dark.Palette, HeadingFont: "Oswald", Corners: "square"}}}
	add := func(edit onpage.Edit) {
		if edit.Target != "" && !slices.ContainsFunc(edits, func(other onpage.Edit) bool { return other.Target == edit.Target }) {
			edits = append(edits, edit)
		}
	}
	for _, element := range pages.Elements {
		place := version.Locate(t.Context(), unmarked(element), pages.search)
		add(onpage.Edit{Op: onpage.OpText, Target: place.Target, Text: fmt.Sprintf("Z%c%c {\"<`", 'a'+len(edits)/26, 'a'+len(edits)%26)})
		add(onpage.Edit{Op: onpage.OpPicture, Target: place.Logo, Picture: &onpage.Picture{Data: []byte(logo.String())}})
	}
	before := p.service.State(&servertest.Chat{ID: p.id})
	project := p.service.URL + api.Prefix + "/sessions/" + p.id
	answer := servertest.Request(t, http.MethodPost, project+"/versions/1/edits", api.PageEdits{Edits: edits})
	require.Equal(t, http.StatusAccepted, answer.Status, answer.Body)
	t.Log(len(edits), "edits")
	assert.Equal(t, session.OutcomePreviewReady, p.await(t, before.Next).outcome)
	t.Log(servertest.Request(t, http.MethodGet, project+"/versions/2/requirements", nil).Get("heading"))

	for _, element := range pages.Elements {
		if strings.Contains(string(files["db/demo.ts"]), strconv.Quote(element.Text)) {
			place := servertest.Request(t, http.MethodPost, project+"/versions/1/locate", unmarked(element))
			assert.Equal(t, onpage.InRow, place.Get("kind").Str, element.Text)
		}
	}
}
