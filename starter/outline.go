package starter

import (
	"cmp"
	_ "embed"
	"strings"

	"github.com/eveable/eveable/internal/spec"
)

const maxOutlineLinks, maxOutlineSections = 8, 5

//go:embed kit/outline/app/page.tsx
var outlinePage []byte

// Outline is a new app whose home page shows its design: the planned pages in the shell, and a card for each planned section.
// It is for looking at, and is never a version. Without a logo, logoFile is empty.
func Outline(brief spec.Brief, logoFile string, logo []byte) (spec.Tree, error) {
	tree, err := NewApp(brief)
	if err != nil {
		return nil, err
	}
	look, planned := brief.Design.DesignSpec, brief.Design.InformationArchitecture
	screen := spec.FirstScreen{Headline: brief.Plan.Name, Text: brief.Plan.Objective}
	if brief.Design.FirstScreen != nil {
		screen = *brief.Design.FirstScreen
	}
	links := []map[string]string{}
	for _, page := range planned.Sitemap {
		// A page about one record has no link of its own.
		if !strings.ContainsAny(page.Path, "[:{") && len(links) < maxOutlineLinks {
			links = append(links, map[string]string{"href": "/" + strings.TrimLeft(page.Path, "/"), "label": page.Title})
		}
	}
	if logoFile != "" {
		logoFile = "/" + logoFile
		tree["public"+logoFile] = logo
	}
	tree[layoutPath], tree[homePath] = embeddedFile("kit/shell/"+layoutPath), outlinePage
	tree["app/outline.json"] = indentedJSON(map[string]any{
		"shell": cmp.Or(look.Shell, "topbar"), "tone": cmp.Or(look.ShellTone, "plain"), "name": brief.Plan.Name, "logo": logoFile,
		"links": links, "title": screen.Headline, "description": screen.Text, "action": screen.Action,
		"sections": append([]spec.PlannedSection{}, planned.Sections[:min(len(planned.Sections), maxOutlineSections)]...),
	})
	tree, _ = WithKitParts(tree)
	return tree, nil
}
