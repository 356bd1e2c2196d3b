package generatesite

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"

	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/starter"
)

// Text that has a meaning in JSX, JavaScript, HTML or a template, and scripts other than Latin.
var awkwardTexts = []string{
	"Kids <12 free", "{braces}", "${dollar}", "`tick`", `"double"`, "'single'", `back\slash\n`, "&amp; &", "</script>",
	"<!--", "*/ //", "{{.Site}}", "%s %!", "مرحباً بكم", "いらっしゃいませ", "שלום", "👩‍🍳", "a\u2028b", "a\u00a0b", "a\tb",
	"two\nimport { Menu } from \"@/components/menu\";\nlines", "Donaudampfschifffahrtsgesellschaftskapitänsmütze",
}

// siteMaker makes valid sites in which every text is unique, and remembers those texts.
type siteMaker struct {
	random *rand.Rand
	// full sets every optional field, in place of about half of them.
	full  bool
	texts []string
	icons int
}

func pick[T any](m *siteMaker, from []T) T { return from[m.random.IntN(len(from))] }

func (m *siteMaker) text() string {
	text := fmt.Sprintf("%s %d. %s", pick(m, awkwardTexts), len(m.texts), pick(m, awkwardTexts))
	m.texts = append(m.texts, text)
	return text
}

func (m *siteMaker) sometimes() bool { return m.full || m.random.IntN(2) == 0 }

func (m *siteMaker) optional() string {
	if !m.sometimes() {
		return ""
	}
	return m.text()
}

func (m *siteMaker) link() spec.Link {
	href := pick(m, []string{"#s0", `https://a.example/?q="<{&amp;`, "mailto:a@b.example"})
	return spec.Link{Label: m.text(), Href: href, Placeholder: m.random.IntN(4) == 0}
}

func (m *siteMaker) section(index int, kind spec.SectionKind, layout string, items int) spec.Section {
	section := spec.Section{
		ID: fmt.Sprint("s", index), Kind: kind, Layout: layout, Eyebrow: m.optional(), Heading: m.text(), Text: m.optional(),
		Placeholder: m.random.IntN(4) == 0,
	}
	if index < 3 {
		section.NavLabel = m.optional()
	}
	if m.sometimes() {
		section.Image, section.Actions = &spec.Image{}, []spec.Link{m.link(), m.link()}
	}
	for range items {
		item := spec.Item{
			Title: m.text(), Text: m.optional(), Value: m.optional(), Detail: m.optional(), Group: m.optional(),
			Featured: m.sometimes(), Placeholder: m.random.IntN(4) == 0,
		}
		if m.sometimes() {
			link := m.link()
			item.Link, item.Points, item.Icon = &link, []string{m.text()}, spec.SiteIcons[m.icons%len(spec.SiteIcons)]
			m.icons++
		}
		section.Items = append(section.Items, item)
	}
	return section
}

func (m *siteMaker) site(sections []spec.Section) spec.Site {
	theme, action := pick(m, starter.Themes()), m.link()
	return spec.Site{
		Name: m.text(), Language: pick(m, []string{"en", "ar", "ja", "de-CH"}), Title: m.text(), Description: m.text(),
		Theme: theme.Name, Palette: theme.Palette, Motif: pick(m, slices.Sorted(maps.Keys(spec.SiteMotifs))),
		Email: &spec.Fact{Text: "owner@site.example"}, Phone: &spec.Fact{Text: m.text(), Placeholder: true},
		Address: &spec.Fact{Text: m.text()}, Action: &action, Sections: sections, Labels: spec.EnglishLabels(),
		Footer: spec.Footer{Tagline: m.optional(), Note: m.optional(), Links: []spec.Link{m.link()}},
	}
}

func randomSite(seed uint64) (spec.Site, []string) {
	m := &siteMaker{random: rand.New(rand.NewPCG(seed, 0))}
	var sections []spec.Section
	for i := range 1 + m.random.IntN(9) {
		kind := pick(m, slices.Sorted(maps.Keys(spec.SiteLayouts)))
		sections = append(sections, m.section(i, kind, pick(m, spec.SiteLayouts[kind]), 1+m.random.IntN(3)))
	}
	site := m.site(sections)
	labels := reflect.ValueOf(&site.Labels).Elem()
	for i := range labels.NumField() {
		labels.Field(i).SetString(m.text())
	}
	return site, m.texts
}

// fullestSite has every layout of every block, every field and every icon.
func fullestSite() (spec.Site, []string) {
	m := &siteMaker{random: rand.New(rand.NewPCG(0, 0)), full: true}
	var sections []spec.Section
	for _, kind := range slices.Sorted(maps.Keys(spec.SiteLayouts)) {
		for _, layout := range spec.SiteLayouts[kind] {
			sections = append(sections, m.section(len(sections), kind, layout, 3))
		}
	}
	return m.site(sections), m.texts
}
