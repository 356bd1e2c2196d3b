package screens

import (
	"bytes"
	"image"
	"image/png"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/starter"
	"github.com/eveable/eveable/tools/generatesite"
	"github.com/eveable/eveable/tools/generatesite/sitetest"
)

func proposal(screen *spec.FirstScreen) *session.DesignProposed {
	theme, _ := starter.ThemeNamed("supper")
	return &session.DesignProposed{Brief: spec.Brief{
		Plan: spec.Plan{Name: "Crumb", Kind: spec.KindSite, UserLanguage: "not a language"},
		Design: &spec.Design{
			DesignSpec: spec.DesignSpec{Style: theme.Name, Palette: theme.Palette, HeroLayout: "cover"}, FirstScreen: screen,
			InformationArchitecture: spec.InformationArchitecture{Sections: []spec.PlannedSection{{Name: "Hero"}, {Name: "Our bread"}, {}}},
		},
	}}
}

func shown(t *testing.T, state *session.State, uploads ...spec.Upload) spec.Tree {
	t.Helper()
	site := topOf(source{state: state, hasModel: true}.site(state.Proposal.Brief, uploads))
	project, err := generate(t.Context(), site, &generatesite.Assets{}, uploads)
	require.NoError(t, err)
	return project
}

func TestTheScreenAndTheWrittenSiteHaveOneHeroThemeAndArtwork(t *testing.T) {
	state := &session.State{Proposal: proposal(&spec.FirstScreen{Headline: "Bread by seven", Motif: "bakery", Photo: "gone.png"})}
	screen := shown(t, state)

	written := sitetest.Named("plant-shop").Site
	state.Proposal.Brief.Shape(&written, nil)
	built, err := generatesite.Generate(written, generatesite.Assets{})
	require.NoError(t, err)
	assert.Equal(t, string(screen[starter.ThemePath]), string(built[starter.ThemePath]))
	require.NotEmpty(t, screen["public/art/top.svg"])
	assert.Equal(t, screen["public/art/top.svg"], built["public/art/"+written.Sections[0].ID+".svg"])
	for _, project := range []spec.Tree{screen, built} {
		assert.Regexp(t, `(?s)<Hero[^>]*layout="cover"[^>]*heading="Bread by seven"`, string(project["app/page.tsx"]))
	}
}

func TestTheOwnersPhotoIsOnTheScreen(t *testing.T) {
	var picture bytes.Buffer
	require.NoError(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 4, 4))))
	state := &session.State{Proposal: proposal(&spec.FirstScreen{Headline: "Bread", Photo: "oven.png"})}
	screen := shown(t, state, spec.Upload{Name: "oven.png", MediaType: "image/png", Data: picture.Bytes()})
	assert.Contains(t, string(screen["app/page.tsx"]), `src: "/images/`)
}

func TestADesignWithoutWordsShowsItsNameAndOutline(t *testing.T) {
	screen := shown(t, &session.State{Proposal: proposal(nil)})
	assert.Contains(t, string(screen["app/page.tsx"]), `heading="Crumb"`)
	assert.Contains(t, string(screen["site.ts"]), `label: "Our bread"`)
}

func TestARedesignShowsTheSiteAsItStands(t *testing.T) {
	for _, sample := range sitetest.Samples()[:3] {
		state := &session.State{Proposal: proposal(nil), Versions: []session.Version{{Source: session.Source{Site: &sample.Site}}}}
		state.Proposal.Redesign = true
		before := sample.Site.Sections[0]
		screen := shown(t, state)
		assert.Contains(t, string(screen["app/page.tsx"]), before.Heading)
		assert.Contains(t, string(screen[starter.SiteStylesPath]), "supper")
		assert.Equal(t, before, sample.Site.Sections[0], "the version is not changed")
	}
}
