package sitewriter

import (
	"bytes"
	"image"
	"image/png"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/internal/model"
	"github.com/eveable/eveable/internal/model/modeltest"
	"github.com/eveable/eveable/internal/photo"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/starter"
	"github.com/eveable/eveable/tools/generatesite/sitetest"
)

func plantShop() (spec.Brief, spec.Site) {
	sample := sitetest.Named("plant-shop")
	return spec.Brief{Request: sample.Request}, sample.Site
}

func feedback(script *modeltest.Script) string {
	messages := script.Requests[len(script.Requests)-1].Messages
	return messages[len(messages)-1].Text
}

func TestWriteHoldsTheModelToTheApprovedDesign(t *testing.T) {
	brief, site := plantShop()
	approved, _ := starter.ThemeNamed("supper")
	brief.Design = &spec.Design{
		DesignSpec:              spec.DesignSpec{Style: "supper", Palette: approved.Palette},
		InformationArchitecture: spec.InformationArchitecture{Sections: make([]spec.PlannedSection, 6)},
	}
	short := site
	short.Sections = site.Sections[:2]
	script := modeltest.NewScript(modeltest.JSON(short), modeltest.JSON(site))

	written, err := Write(t.Context(), script, brief, nil)

	require.NoError(t, err)
	assert.Contains(t, feedback(script), "outline has 6 sections")
	assert.Equal(t, model.DesignResearch, script.Requests[0].Role)
	site.Theme, site.Palette = "supper", approved.Palette
	assert.Equal(t, site, written)
}

func TestWriteTakesFactsFromTheOwnerAndNotFromThePlan(t *testing.T) {
	brief, site := plantShop()
	brief.Plan.Brief = "A pilea costs £15."
	site.Sections[1].Items[2].Value, site.Sections[1].Items[3].Value = "£15", "£29"
	brief.Notes = []string{"Palm: £29"}

	written, err := Write(t.Context(), modeltest.NewScript(modeltest.JSON(site)), brief, nil)

	require.NoError(t, err)
	assert.Equal(t, []string{"Four good places to start: Pilea"}, written.Placeholders())
}

func TestWriteShowsUploadsAsThePageWouldAndRefusesOthers(t *testing.T) {
	var picture bytes.Buffer
	require.NoError(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 2, 2))))
	large := append(picture.Bytes(), bytes.Repeat([]byte("GPS "), photo.MaxSeenBytes/4)...)
	brief, site := plantShop()
	wrong := site
	wrong.Logo, site.Logo = "half.png", "logo.png"
	script := modeltest.NewScript(modeltest.JSON(wrong), modeltest.JSON(site))

	written, err := Write(t.Context(), script, brief, []spec.Upload{{Name: "logo.png", Data: large}, {Name: "half.png", Data: large[:12]}})

	require.NoError(t, err)
	assert.Equal(t, "logo.png", written.Logo)
	task := script.Requests[0].Messages[0]
	require.Len(t, task.Images, 1)
	assert.NotContains(t, string(task.Images[0].Data), "GPS")
	assert.Contains(t, task.Text, "the image is damaged")
	assert.Contains(t, feedback(script), `no uploaded image is named "half.png"`)
}

func TestThePromptNamesEveryKindAndLayout(t *testing.T) {
	for kind, layouts := range spec.SiteLayouts {
		assert.Contains(t, instructions, "| `"+string(kind)+"` |")
		for _, layout := range layouts {
			if len(layouts) > 1 {
				assert.Contains(t, instructions, "`"+layout+"`")
			}
		}
	}
}

func patchOf(changes ...Change) model.Reply {
	return modeltest.JSON(Patch{Summary: "Done.", Changes: append([]Change{}, changes...)})
}

func TestEditChangesOnlyWhatThePatchNames(t *testing.T) {
	_, site := plantShop()
	script := modeltest.NewScript(patchOf(
		Change{Op: "set", Path: "/sections/plants/items/0/value", Text: "36"},
		Change{Op: "set", Path: "/sections/plants/items/1", JSON: `{"title": "Fern", "value": "£99"}`},
		Change{Op: "set", Path: "/sections/top/image/query", Text: "ferns"},
		Change{Op: "insert", Path: "/sections/contact/items/-", JSON: `{"title": "Kids <12 welcome"}`},
		Change{Op: "move", From: "/sections/plants", Path: "/sections/hours"},
		Change{Op: "remove", Path: "/sections/care"},
		Change{Op: "insert", Path: "/sections/contact", JSON: `{"id": "go", "kind": "cta", "heading": "Come by"}`},
	))

	// The brief is empty: what the site already states must stay unmarked by itself.
	edited, err := Edit(t.Context(), script, spec.Brief{}, site, "Monstera is 36 now, kids <12 welcome, add a fern", nil)

	require.NoError(t, err)
	_, want := plantShop()
	assert.Equal(t, want, site, "the site that was passed in")
	top, plants, about, hours, contact := want.Sections[0], want.Sections[1], want.Sections[3], want.Sections[4], want.Sections[5]
	plants.Items[0].Value, plants.Items[1] = "36", spec.Item{Title: "Fern", Value: "£99", Placeholder: true}
	top.Image, contact.Items = &spec.Image{Query: "ferns"}, []spec.Item{{Title: "Kids <12 welcome"}}
	want.Sections = []spec.Section{top, about, plants, hours, {ID: "go", Kind: spec.SectionCTA, Heading: "Come by"}, contact}
	assert.Equal(t, Edited{Site: want, Summary: "Done."}, edited)
}

func TestEditSendsABadPatchBack(t *testing.T) {
	for problem, change := range map[string]Change{
		`no section has the id "shop"`:    {Op: "set", Path: "/sections/shop/heading", Text: "x"},
		`no section has the id "contact"`: {Op: "remove", Path: "/sections/contact"},
		"colour":                          {Op: "set", Path: "/sections/top/colour", Text: "red"},
		"valid JSON":                      {Op: "set", Path: "/phone", JSON: "{"},
		"no list has an index":            {Op: "set", Path: "/sections/plants/items/999999999/title", Text: "x"},
		"/sections/1/items/4":             {Op: "set", Path: "/sections/plants/items/9/title", Text: "x"},
		"not one of the listed themes":    {Op: "set", Path: "/theme", Text: "neon"},
		"javascript:":                     {Op: "set", Path: "/action/href", Text: "javascript:alert(1)"},
		"must start with /":               {Op: "set", Path: "name", Text: "x"},
	} {
		brief, site := plantShop()
		script := modeltest.NewScript(patchOf(change), patchOf())

		edited, err := Edit(t.Context(), script, brief, site, "a change", nil)

		require.NoError(t, err)
		assert.Contains(t, feedback(script), problem)
		assert.Equal(t, site, edited.Site)
	}
}

func TestEditCanAskForCode(t *testing.T) {
	brief, site := plantShop()
	reply := Patch{NeedsCode: true, Summary: "A cart needs code.", Changes: []Change{{Op: "set", Path: "/name", Text: "x"}}}

	edited, err := Edit(t.Context(), modeltest.NewScript(modeltest.JSON(reply)), brief, site, "add a cart", nil)

	require.NoError(t, err)
	assert.Equal(t, Edited{Site: site, Summary: "A cart needs code.", NeedsCode: true}, edited)
}
