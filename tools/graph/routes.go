package graph

import (
	"path"
	"slices"
	"strings"

	"github.com/eveable/eveable/internal/syntax"
)

// The kinds of route.
const (
	Page = "page"
	API  = "api"
)

// Route is an address that the app answers.
type Route struct {
	Path string `json:"path"`
	Kind string `json:"kind"`
	File string `json:"file"`
}

func routesOf(file string, read *module, owner *manifest) (routes []Route) {
	for _, address := range read.Routes {
		routes = append(routes, Route{address, Page, file})
	}
	// In other frameworks pages/ is a folder like any other.
	if owner != nil && !owner.usesNext() || !syntax.IsCode(file) {
		return routes
	}
	inside := file
	if owner != nil {
		inside = strings.TrimPrefix(file, owner.folder+"/")
	}
	parts := strings.Split(strings.TrimPrefix(strings.TrimSuffix(inside, path.Ext(file)), "src/"), "/")
	if len(parts) < 2 {
		return routes
	}
	folders, name := parts[1:len(parts)-1], parts[len(parts)-1]
	isPrivate := func(part string) bool { return strings.HasPrefix(part, "_") }
	intercepts := func(part string) bool { return strings.HasPrefix(part, "(.") } // it stands in for a page that is elsewhere
	kind := Page
	switch {
	case parts[0] == "app" && (name == "page" || name == "route") && !slices.ContainsFunc(folders, isPrivate) &&
		!slices.ContainsFunc(folders, intercepts):
		if name == "route" {
			kind = API
		}
		folders = slices.DeleteFunc(folders, func(part string) bool { return strings.HasSuffix(part, ")") || strings.HasPrefix(part, "@") })
	case parts[0] == "pages" && !isPrivate(name):
		if name != "index" {
			folders = parts[1:]
		}
		if len(folders) > 0 && folders[0] == "api" {
			kind = API
		}
	default:
		return routes
	}
	return append(routes, Route{"/" + strings.Join(folders, "/"), kind, file})
}

// wrappers are the files that Next.js puts around every page in and below their folder, with no import to show it.
var wrappers = []string{"layout", "template", "loading", "error", "global-error", "not-found", "_app", "_document"}

func isWrapper(file string) bool {
	return syntax.IsCode(file) && slices.Contains(wrappers, strings.TrimSuffix(path.Base(file), path.Ext(file)))
}

func isRouterPackage(specifier string) bool {
	return strings.HasPrefix(specifier, "react-router") || specifier == "vue-router"
}

// declaredRoutes reads <Route path> elements and route objects, whose children continue their parent's path.
func declaredRoutes(node *syntax.Node, parent string) (routes []string) {
	options, below := node, node.Kids
	isRoute := node.IsElement() && node.Kids[1].Name() == "Route"
	if isRoute {
		options, below = node.Kids[2], node.Kids[3:]
	} else if node.Kind == syntax.Object {
		isRoute = slices.ContainsFunc([]string{
			"element", "component", "Component", "children", "lazy",
		}, func(name string) bool { return property(node, name) != nil })
	}
	if isRoute {
		if address := property(options, "path"); address != nil && address.Kind == syntax.String {
			if strings.HasPrefix(address.Text, "/") {
				parent = "/"
			}
			parent = path.Join(parent, address.Text)
			routes = append(routes, parent)
		}
	}
	for _, kid := range below {
		routes = append(routes, declaredRoutes(kid, parent)...)
	}
	return distinct(routes)
}
