package generatesite

import (
	"encoding/json"
	"encoding/xml"
	"path"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/internal/apppath"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/tools/generatesite/sitetest"
)

func generate(t testing.TB, site spec.Site, assets Assets) spec.Tree {
	t.Helper()
	tree, err := Generate(site, assets)
	require.NoError(t, err)
	return tree
}

// compile prints every string the same way, whatever form it had in the source.
func compile(t *testing.T, source []byte) string {
	t.Helper()
	result := api.Transform(string(source), api.TransformOptions{Loader: api.LoaderTSX, JSX: api.JSXAutomatic})
	require.Empty(t, result.Errors, "%s", source)
	return string(result.Code)
}

func TestAnyValidSpecGivesSourceThatParsesAndKeepsItsText(t *testing.T) {
	for seed := range uint64(15) {
		site, texts := randomSite(seed)
		tree := generate(t, site, Assets{})
		require.NoError(t, apppath.CheckTree(tree))
		require.NoError(t, xml.Unmarshal(tree["public/icon.svg"], new(struct{})))

		code := compile(t, tree[pagePath]) + compile(t, tree["site.ts"])
		var reference []byte
		for _, text := range texts {
			quoted, err := json.Marshal(text)
			require.NoError(t, err)
			reference = append(reference, "f("+string(quoted)+");\n"...)
		}
		for line := range strings.Lines(compile(t, reference)) {
			literal := strings.TrimSuffix(strings.TrimPrefix(line, "f("), ");\n")
			require.True(t, strings.Contains(code, literal), "seed %d lost %s", seed, literal)
		}
		hasMenu := false
		for _, section := range site.Sections {
			hasMenu = hasMenu || section.Kind == spec.SectionMenu
		}
		assert.Equal(t, hasMenu, tree["components/menu.tsx"] != nil, "seed %d: text is not read as an import", seed)
	}
}

func TestGenerateIsDeterministic(t *testing.T) {
	site, _ := randomSite(3)
	assert.Empty(t, generate(t, site, Assets{}).Changed(generate(t, site, Assets{})))
}

func TestAProjectHoldsOnlyWhatItUses(t *testing.T) {
	site := sitetest.Named("law-firm").Site
	site.Action, site.Sections = nil, site.Sections[2:3]
	tree := generate(t, site, Assets{})

	var components []string
	for _, file := range tree.Paths() {
		if path.Dir(file) == "components" {
			components = append(components, strings.TrimSuffix(path.Base(file), ".tsx"))
		}
	}
	assert.Equal(t, []string{
		"anchor", "facts", "figures", "footer", "header", "items", "mobile-menu", "picture", "placeholder", "prose", "section",
	}, components)
	assert.NotContains(t, tree.Paths(), "lib/deliver.ts")
	assert.NotContains(t, tree.Paths(), "styles/hero.css")
	assert.NotContains(t, string(tree["package.json"]), "lucide-react")
	assert.Contains(t, string(tree[pagePath]), "<h1", "a page without a hero still has a main heading")
}

func TestAnEditChangesOnlyThePage(t *testing.T) {
	site := sitetest.Named("plant-shop").Site
	before := generate(t, site, Assets{})
	site.Sections[1], site.Sections[3] = site.Sections[3], site.Sections[1]
	site.Sections[0].Heading = "New words"
	assert.Equal(t, []string{pagePath, "site.ts"}, generate(t, site, Assets{}).Changed(before))
}

func TestPlaceholdersAreNeitherLinkedNorGivenToSearchEngines(t *testing.T) {
	site := sitetest.Named("law-firm").Site
	given := string(generate(t, site, Assets{})["site.ts"])
	site.Phone.Placeholder = true
	marked := string(generate(t, site, Assets{})["site.ts"])
	for _, text := range []string{"tel:6175550148", "telephone:"} {
		assert.Contains(t, given, text)
		assert.NotContains(t, marked, text)
	}
}

func TestPhoneLinks(t *testing.T) {
	for number, link := range map[string]string{
		"+49 (0)761 555-01": "tel:+4976155501", "０３－５５５５－０１００": "tel:0355550100", "555 0100 ext. 4": "", "ask us": "",
	} {
		assert.Equal(t, link, PhoneLink(number), number)
	}
}

func TestDirectionFollowsTheScript(t *testing.T) {
	for tag, want := range map[string]bool{"ar": true, "he": true, "fa-IR": true, "az-Arab": true, "az": false, "ja": false} {
		assert.Equal(t, want, isRightToLeft(tag), tag)
	}
}

func TestArtworkShowsTheSubjectThatAnItemNames(t *testing.T) {
	site := sitetest.Named("plant-shop").Site
	pilea := generate(t, site, Assets{})["public/art/plants_3.svg"]
	site.Sections[1].Items = []spec.Item{{Title: "Baby pileas"}, {Title: "Glücksfeder", Image: &spec.Image{Subject: "pilea"}}}
	tree := generate(t, site, Assets{})
	assert.Equal(t, pilea, tree["public/art/plants_1.svg"])
	assert.Equal(t, pilea, tree["public/art/plants_2.svg"])
}

func TestGenerateRefusesAnInvalidSite(t *testing.T) {
	site := sitetest.Named("gym").Site
	site.Theme = "neon"
	_, err := Generate(site, Assets{})
	require.ErrorContains(t, err, `no theme "neon"`)
	_, err = Generate(spec.Site{}, Assets{})
	assert.ErrorContains(t, err, "sections")
}

func BenchmarkGenerate(b *testing.B) {
	site := sitetest.Named("plant-shop").Site
	for b.Loop() {
		generate(b, site, Assets{})
	}
}
