package view

import (
	"strings"

	"github.com/eveable/eveable/internal/spec"
)

type swatch struct{ name, colour string }

func swatches(p spec.Palette) []swatch {
	return []swatch{
		{"Primary", p.Primary}, {"Secondary", p.Secondary}, {"Accent", p.Accent}, {"Page", p.Background}, {"Text", p.Foreground},
		{"Muted", p.Muted},
	}
}

func fontNames(fonts spec.Typography) string {
	if fonts.Heading == fonts.Body {
		return fonts.Heading
	}
	return fonts.Heading + " and " + fonts.Body
}

// outlineOf is a design's sitemap, or the sections of its one page.
func outlineOf(brief spec.Brief) (title string, parts []spec.PlannedPage) {
	architecture := brief.Design.InformationArchitecture
	if len(architecture.Sitemap) > 1 {
		return "Sitemap", architecture.Sitemap
	}
	for _, section := range architecture.Sections {
		parts = append(parts, spec.PlannedPage{Title: section.Name, Purpose: section.Purpose})
	}
	return "Sections", parts
}

func isWebAddress(address string) bool {
	return strings.HasPrefix(address, "https://") || strings.HasPrefix(address, "http://")
}
