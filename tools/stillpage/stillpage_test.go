package stillpage

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/net/html"

	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/sandbox"
	"github.com/eveable/eveable/sandbox/sandboxtest"
	"github.com/eveable/eveable/starter"
	"github.com/eveable/eveable/tools/generatesite"
	"github.com/eveable/eveable/tools/generatesite/sitetest"
)

const hostile = `</style><script>alert(1)</script> <img src="/icon.svg" onerror=x> ${process.exit(1)} "); @import "//x";`

// wordsOn gives a page's text, and fails if anything on it could run or load.
func wordsOn(t *testing.T, page []byte) string {
	t.Helper()
	document, err := html.Parse(strings.NewReader(string(page)))
	require.NoError(t, err)
	var words strings.Builder
	for node := range document.Descendants() {
		switch {
		case node.Type == html.TextNode && node.Parent.Data == "style":
			assert.False(t, strings.Contains(node.Data, "@import"), "a sheet is imported")
			assert.Equal(t, strings.Count(node.Data, "url("), strings.Count(node.Data, "url(data:")+strings.Count(node.Data, `url("data:`))
			assert.True(t, strings.Contains(node.Data, "data:font/woff2"), "the page has no font")
		case node.Type == html.TextNode:
			words.WriteString(node.Data)
		case node.Type == html.ElementNode:
			assert.NotContains(t, []string{"script", "link"}, node.Data)
		}
		for _, attribute := range node.Attr {
			assert.False(t, strings.HasPrefix(attribute.Key, "on"), attribute.Key)
			assert.True(t, attribute.Key != "src" || strings.HasPrefix(attribute.Val, "data:image/"), "%.80s", attribute.Val)
		}
	}
	return words.String()
}

func plannedApp(t testing.TB, shell, name string) spec.Tree {
	theme := starter.Themes()[0]
	tree, err := starter.Outline(spec.Brief{Plan: spec.Plan{Name: name}, Design: &spec.Design{
		DesignSpec: spec.DesignSpec{Style: theme.Name, Palette: theme.Palette, Shell: shell},
		InformationArchitecture: spec.InformationArchitecture{
			Sitemap:  []spec.PlannedPage{{Path: "/", Title: "Today"}, {Path: "/jobs", Title: "Jobs"}, {Path: "/jobs/[id]", Title: "One job"}},
			Sections: []spec.PlannedSection{{Name: "Queue", Purpose: name}},
		},
	}}, "", nil)
	require.NoError(t, err)
	return tree
}

func TestEverySampleAndShellIsDrawnWholeAndTextStaysText(t *testing.T) {
	provider, samples := sandboxtest.Provider(t), sitetest.Samples()
	samples[0].Site.Name, samples[0].Site.Sections[0].Heading = hostile, hostile
	var projects []spec.Tree
	for _, sample := range samples {
		project, err := generatesite.Generate(sample.Site, generatesite.Assets{})
		require.NoError(t, err)
		projects = append(projects, project)
	}
	for _, shell := range []string{"", "topbar", "sidebar", "editorial"} {
		projects = append(projects, plannedApp(t, shell, hostile))
	}
	pages, err := Draw(t.Context(), provider, projects...)
	require.NoError(t, err)

	for i, sample := range samples {
		words := wordsOn(t, pages[i])
		for _, section := range sample.Site.Sections {
			assert.Contains(t, words, section.Heading)
		}
	}
	for _, page := range pages[len(samples):] {
		words := wordsOn(t, page)
		assert.Contains(t, words, "TodayJobs")
		assert.Contains(t, words, "Queue"+hostile)
		assert.NotContains(t, words, "One job")
		assert.True(t, strings.Contains(string(page), `aria-current="page"`), "the home page is marked")
		assert.True(t, strings.Contains(string(page), `.\[\&_svg\]\:size-4\.5`), "Tailwind saw the classes unescaped")
	}
}

func TestWhatCannotBeDrawnIsSaidBeforeASandboxStarts(t *testing.T) {
	_, err := Site(t.Context(), sandbox.None{}, spec.Site{}, generatesite.Assets{})
	require.ErrorContains(t, err, "the site cannot be generated")
	_, err = Draw(t.Context(), sandbox.None{}, spec.Tree{"app/layout.tsx": []byte("export default () => null")})
	require.ErrorContains(t, err, "the project has no app/page")
}

func BenchmarkDraw(b *testing.B) {
	provider, site := sandboxtest.Provider(b), sitetest.Named("plant-shop").Site
	small, err := generatesite.Generate(site, generatesite.Assets{})
	require.NoError(b, err)
	menu := spec.Section{Kind: spec.SectionMenu, Heading: "Menu"}
	for range spec.MaxSectionItems {
		menu.Items = append(menu.Items, spec.Item{Title: "Fern", Text: "Likes shade.", Value: "£9"})
	}
	for len(site.Sections) < spec.MaxSections {
		menu.ID = "menu" + strings.Repeat("a", len(site.Sections)/10) + strings.Repeat("b", len(site.Sections)%10)
		site.Sections = append(site.Sections, menu)
	}
	largest, err := generatesite.Generate(site, generatesite.Assets{})
	require.NoError(b, err)
	app := plannedApp(b, "sidebar", "Spokes")
	for name, projects := range map[string][]spec.Tree{
		"one site": {small}, "three sites": {small, small, small}, "three apps": {app, app, app}, "largest site": {largest},
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, err := Draw(b.Context(), provider, projects...)
				require.NoError(b, err)
			}
		})
	}
}
