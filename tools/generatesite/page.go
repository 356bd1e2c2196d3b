package generatesite

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/eveable/eveable/internal/spec"
)

const elementMargin = "      "

// page is what the template of app/page.tsx needs.
type page struct {
	Elements []string

	blocks, icons map[string]bool
	pictures      *pictures
}

func pageOf(site spec.Site, pictures *pictures) *page {
	p := &page{blocks: map[string]bool{}, icons: map[string]bool{}, pictures: pictures}
	if site.Sections[0].Kind != spec.SectionHero {
		p.Elements = append(p.Elements, elementMargin+`<h1 className="visually-hidden">{`+quote(site.Name)+`}</h1>`)
	}
	for i, tone := range Tones(site.Sections) {
		p.add(site.Sections[i], tone, i == 0)
	}
	return p
}

// Imports lists the page's import statements.
func (p *page) Imports() []string {
	var lines []string
	if icons := slices.Sorted(maps.Keys(p.icons)); len(icons) > 0 {
		line := `import { ` + strings.Join(icons, ", ") + ` } from "lucide-react";`
		if !fits(line, 0) {
			line = "import {\n" + indent + strings.Join(icons, ",\n"+indent) + ",\n} from \"lucide-react\";"
		}
		lines = append(lines, line)
	}
	for _, block := range slices.Sorted(maps.Keys(p.blocks)) {
		lines = append(lines, fmt.Sprintf(`import { %s } from "@/components/%s";`, pascalCase(block), block))
	}
	return lines
}

// Tones gives each section a background that sets it off from the one before.
func Tones(sections []spec.Section) []string {
	tones := make([]string, len(sections))
	for i, section := range sections {
		switch {
		case section.Kind == spec.SectionFigures:
			tones[i] = "inverse"
		case section.Kind == spec.SectionCTA && section.Layout == "band":
			tones[i] = "brand"
		case i == 0 || section.Kind == spec.SectionHero:
		case section.Layout == "collapsed":
		case tones[i-1] == "":
			tones[i] = "muted"
		}
	}
	return tones
}

func (p *page) add(section spec.Section, tone string, first bool) {
	// One badge under the heading says as much as one on every item.
	allPlaceholders := len(section.Items) > 1 &&
		!slices.ContainsFunc(section.Items, func(item spec.Item) bool { return !item.Placeholder })
	sectionImage, itemImages := p.pictures.of(section)
	items := make(list, len(section.Items))
	for i, item := range section.Items {
		item.Placeholder = item.Placeholder && !allPlaceholders
		items[i] = p.item(item, itemImages[i])
	}
	if len(spec.SiteLayouts[section.Kind]) == 1 {
		section.Layout = ""
	}
	p.blocks[string(section.Kind)] = true
	p.Elements = append(p.Elements, element(pascalCase(string(section.Kind)), objectOf(
		field{"id", section.ID},
		field{"opensPage", first && section.Kind == spec.SectionHero},
		field{"layout", section.Layout},
		field{"tone", tone},
		field{"eyebrow", section.Eyebrow},
		field{"heading", section.Heading},
		field{"text", section.Text},
		field{"placeholder", section.Placeholder || allPlaceholders},
		field{"image", sectionImage},
		field{"items", items},
		field{"actions", listOf(section.Actions, linkObject)},
	), elementMargin))
}

func (p *page) item(item spec.Item, image object) object {
	var icon string
	if item.Icon != "" {
		// With the suffix, no icon has the name of a block.
		icon = pascalCase(string(item.Icon)) + "Icon"
		p.icons[icon] = true
	}
	return objectOf(
		field{"group", item.Group},
		field{"icon", reference(icon)},
		field{"title", item.Title},
		field{"value", item.Value},
		field{"detail", item.Detail},
		field{"text", item.Text},
		field{"points", listOf(item.Points, func(point string) string { return point })},
		field{"image", image},
		field{"link", optionalLink(item.Link)},
		field{"featured", item.Featured},
		field{"placeholder", item.Placeholder},
	)
}

func linkObject(link spec.Link) object {
	return objectOf(field{"label", link.Label}, field{"href", link.Href}, field{"placeholder", link.Placeholder})
}

func optionalLink(link *spec.Link) object {
	if link == nil {
		return nil
	}
	return linkObject(*link)
}
