// Package generatesite is the generate_next_app_from_spec tool: it turns a Site into a Next.js project.
package generatesite

import (
	"bytes"
	"embed"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"text/template"

	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/internal/syntax"
	"github.com/eveable/eveable/starter"
)

const (
	pagePath     = "app/page.tsx"
	tailwindPath = "styles/tailwind.css"
)

var (
	//go:embed templates/*.tmpl
	templateFiles embed.FS
	//go:embed templates/tailwind.css
	tailwindSheet []byte

	templates = template.Must(template.ParseFS(templateFiles, "templates/*.tmpl"))
	// The sheets that others build on, in order.
	foundationSheets = []string{"base", "prose", "section", "items", "facts", "header", "footer"}
)

// Generate writes the whole project. The same site and assets always give the same files.
func Generate(site spec.Site, assets Assets) (spec.Tree, error) {
	if err := site.Validate(); err != nil {
		return nil, fmt.Errorf("the site cannot be generated: %w", err)
	}
	theme, ok := starter.ThemeNamed(site.Theme)
	if !ok {
		return nil, fmt.Errorf("the site cannot be generated: there is no theme %q", site.Theme)
	}
	tree, library := starter.ExportFiles(site.Name), starter.SiteLibrary()
	maps.Copy(tree, starter.SiteBase())
	var err error
	tree[starter.ThemePath], err = theme.With(site.Look).CSS(site.Palette, site.Language)
	if err != nil {
		return nil, err
	}

	pictures := newPictures(site, assets, tree)
	tree[pagePath], err = render("page.tsx.tmpl", pageOf(site, pictures))
	if err != nil {
		return nil, err
	}
	// After the page, which decides whose photos need a credit.
	if err := writeSiteFiles(tree, site, pictures); err != nil {
		return nil, err
	}
	for _, name := range []string{"app/layout.tsx", pagePath} {
		addImported(tree, library, name)
	}
	if tree[starter.FormPath] != nil {
		maps.Copy(tree, starter.FormRoute())
	}
	addStyles(tree, library, theme)
	return starter.WithManifest(tree, site.Name), nil
}

// WithTailwind adds Tailwind's utilities to a generated site, which needs none, for code written into it later.
// Any other tree comes back as it is.
func WithTailwind(tree spec.Tree) spec.Tree {
	if tree[starter.SiteStylesPath] == nil || tree[starter.PostCSSPath] != nil {
		return tree
	}
	tree = maps.Clone(tree)
	tree[starter.PostCSSPath] = starter.Base()[starter.PostCSSPath]
	_, tokens, _ := bytes.Cut(starter.Base()["app/globals.css"], []byte(`@import "tailwindcss";`))
	tokens, _, _ = bytes.Cut(tokens, []byte("\n@layer base"))
	tree[tailwindPath] = slices.Concat(tailwindSheet, tokens)
	tree["app/layout.tsx"] = bytes.Replace(tree["app/layout.tsx"], []byte(sheetImport(starter.SiteStylesPath)),
		[]byte(sheetImport(starter.SiteStylesPath)+"\n"+sheetImport(tailwindPath)), 1)
	return starter.WithManifest(tree, starter.ManifestName(tree))
}

func sheetImport(name string) string { return `import "@/` + name + `";` }

func render(name string, data any) ([]byte, error) {
	var file bytes.Buffer
	err := templates.ExecuteTemplate(&file, name, data)
	return file.Bytes(), err
}

// addImported copies in the library files that name imports, and those that they import.
func addImported(tree, library spec.Tree, name string) {
	for _, found := range syntax.Imports(tree[name]) {
		stem, isOwn := strings.CutPrefix(found.From, "@/")
		if !isOwn || found.Kind != syntax.ImportStatement || path.Dir(stem) != "components" && path.Dir(stem) != "lib" {
			continue
		}
		for _, imported := range []string{stem + ".tsx", stem + ".ts"} {
			if library[imported] != nil && tree[imported] == nil {
				tree[imported] = library[imported]
				addImported(tree, library, imported)
			}
		}
	}
}

// addStyles copies in the sheet of each component in use, and the theme's.
func addStyles(tree, library spec.Tree, theme starter.Theme) {
	sheets := slices.Clone(foundationSheets)
	for _, file := range tree.Paths() {
		name := strings.TrimSuffix(path.Base(file), ".tsx")
		if path.Dir(file) == "components" && library["styles/"+name+".css"] != nil && !slices.Contains(sheets, name) {
			sheets = append(sheets, name)
		}
	}
	var index []byte
	for _, name := range append(sheets, "themes/"+theme.Name) {
		tree["styles/"+name+".css"] = library["styles/"+name+".css"]
		index = fmt.Appendf(index, "@import \"./%s.css\";\n", name)
	}
	tree[starter.SiteStylesPath] = index
}
