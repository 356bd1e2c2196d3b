package spec

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func smallestSite() Site {
	const grey = "#808080"
	return Site{
		Name: "A", Language: "en", Title: "A", Description: "A", Motif: "shapes", Labels: EnglishLabels(),
		Palette:  Palette{grey, grey, grey, grey, grey, grey},
		Sections: []Section{{ID: "top", Kind: SectionHero, Heading: "A"}},
	}
}

func TestSiteValidationNamesTheCause(t *testing.T) {
	require.NoError(t, smallestSite().Validate())
	for cause, spoil := range map[string]func(*Site){
		"1 to 100 sections":           func(s *Site) { s.Sections = nil },
		"#rrggbb":                     func(s *Site) { s.Palette.Muted = "red" },
		"BCP 47":                      func(s *Site) { s.Language = `en" onload="x` },
		"labels.send is empty":        func(s *Site) { s.Labels.Send = " " },
		"another section has this id": func(s *Site) { s.Sections = append(s.Sections, s.Sections[0]) },
		"lower-case ASCII":            func(s *Site) { s.Sections[0].ID = "../top" },
		"split, centered, cover":      func(s *Site) { s.Sections[0].Layout = "wide" },
		"needs items":                 func(s *Site) { s.Sections[0].Kind = SectionFAQ },
		`icon "x}" is unknown`:        func(s *Site) { s.Sections[0].Items = []Item{{Title: "A", Icon: "x}"}} },
		`subject "yak" is unknown`:    func(s *Site) { s.Sections[0].Image = &Image{Subject: "yak"} },
		"sections[0].text holds a":    func(s *Site) { s.Sections[0].Text = "a\x00" },
		"site.title is longer":        func(s *Site) { s.Title = strings.Repeat("a", MaxTextBytes+1) },
		"not an email address":        func(s *Site) { s.Email = &Fact{Text: "a@b.example?bcc=c@d.example"} },
	} {
		site := smallestSite()
		spoil(&site)
		assert.ErrorContains(t, site.Validate(), cause)
	}
}

func TestSiteLinksGoOnlyToSectionsOrSafeAddresses(t *testing.T) {
	for href, valid := range map[string]bool{
		"#top": true, "https://a.example/b?c=d": true, "mailto:a@b.example?subject=Hi": true, "tel:+44 117 496": true,
		"": false, "#": false, "#gone": false, "/page": false, "//a.example": false, "https://": false, "tel:call": false,
		"javascript:alert(1)": false, " JavaScript:alert(1)": false, "data:text/html,a": false, "https://a.example@b.example": false,
	} {
		site := smallestSite()
		site.Footer.Links = []Link{{Label: "Go", Href: href}}
		assert.Equal(t, valid, site.Validate() == nil, href)
	}
}
