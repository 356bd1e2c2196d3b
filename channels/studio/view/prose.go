package view

import (
	"context"
	"html"
	"io"
	"regexp"
	"strings"

	"github.com/a-h/templ"

	"github.com/eveable/eveable/internal/config"
)

// linkToProject matches a sanitised link to a project's page, with the id, any tab and any query as its groups.
var linkToProject = regexp.MustCompile(`<a href="(?:https?://[^/"]+)?/projects/(\w+)(/\w+)?(\?[^"]*)?"[^>]*>`)

// prose is a reply's Markdown, in which the project's own screens open in place and the way to a model is a link.
func (p *Project) prose(text string) templ.Component {
	return templ.ComponentFunc(func(ctx context.Context, w io.Writer) error {
		var safe strings.Builder
		if err := markdown(text).Render(ctx, &safe); err != nil {
			return err
		}
		page := linkToProject.ReplaceAllStringFunc(safe.String(), func(link string) string {
			parts := linkToProject.FindStringSubmatch(link)
			id, tab, query := parts[1], parts[2], parts[3]
			if id != p.ID {
				return link
			}
			return `<a href="/projects/` + id + tab + query + `"` + when(tab != "", " data-tab") + ">"
		})
		help := html.EscapeString(config.ModelHelp)
		_, err := io.WriteString(w, strings.ReplaceAll(page, help, `<a href="/settings#model">`+help+"</a>"))
		return err
	})
}
