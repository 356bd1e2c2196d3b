package studio_test

import (
	"bytes"
	"image"
	"image/draw"
	"image/png"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/internal/model/modeltest"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/server/servertest"
)

func bakery() spec.Site {
	site := servertest.Site()
	site.Motif, site.Address = "bakery", &spec.Fact{Text: "Street and number", Placeholder: true}
	site.Sections = []spec.Section{
		{
			ID: "top", Kind: spec.SectionHero, Heading: "Bread worth wakng for", Text: "Baked before dawn.\n\nSold by noon.",
			Actions: []spec.Link{{Label: "See the menu", Href: "#menu"}},
		},
		{ID: "menu", Kind: spec.SectionMenu, NavLabel: "Menu", Heading: "Menu", Items: []spec.Item{
			{Group: "Loaves", Title: "Rye", Value: "£4", Text: "Dark and dense."}, {Group: "Loaves", Title: "Spelt", Value: "£5"},
			{Group: "Sweet", Title: "Bun", Value: "£2"},
		}},
		{ID: "hours", Kind: spec.SectionHours, NavLabel: "Hours", Heading: "When we are open", Items: []spec.Item{
			{Title: "Weekdays", Value: "7 to 2", Placeholder: true}, {Title: "Saturday", Value: "9 to 5", Placeholder: true},
		}},
		{ID: "story", Kind: spec.SectionAbout, NavLabel: "Story", Heading: "Since 1998"},
		site.Sections[1],
	}
	return site
}

func pictureFile(t *testing.T) string {
	picture := image.NewGray(image.Rect(0, 0, 64, 48))
	draw.Draw(picture, image.Rect(0, 0, 32, 48), image.White, image.Point{}, draw.Src)
	var file bytes.Buffer
	require.NoError(t, png.Encode(&file, picture))
	path := filepath.Join(t.TempDir(), "oven.png")
	require.NoError(t, os.WriteFile(path, file.Bytes(), 0o600))
	return path
}

func TestASiteIsEditedOnThePageWithNoKeyInABrowser(t *testing.T) {
	service := servertest.Start(t, servertest.Options{Sandbox: true})
	service.Model.On("site", modeltest.JSON(bakery()))
	chat, _ := service.Built("A bakery.")
	for name := range service.Model.Settings() {
		delete(service.Values, name)
	}
	service.Restart()
	browse(t, service, "editing.mjs", "PROJECT="+chat.ID, "PICTURE="+pictureFile(t))

	state := service.State(chat)
	head, _ := state.Head()
	assert.True(t, state.Releasable(head.Commit))
	site := head.Source.Site
	assert.Equal(t, "Rye & Shine", site.Name)
	assert.Equal(t, &spec.Fact{Text: "Unit 4, The Old Dairy"}, site.Address)
	assert.Equal(t, "#aa3311", site.Palette.Primary)
	assert.Equal(t, "Our oven", site.Sections[0].Image.Alt)
	assert.Equal(t, "Baked before dawn.\n\nSold by <b>ten</b>.", site.Sections[0].Text)
	assert.NotEmpty(t, site.Logo)
	assert.Equal(t, "7 to 2", site.Sections[1].Items[0].Value, "what was discarded")
}
