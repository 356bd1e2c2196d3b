package stillpage

import (
	"fmt"
	"path"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/eveable/eveable/internal/spec"
)

const (
	namespace = "project"
	entry     = `export { default as Layout } from "@/app/layout"; export { default as Page } from "@/app/page";`
)

var loaders = map[string]api.Loader{".tsx": api.LoaderTSX, ".ts": api.LoaderTS, ".json": api.LoaderJSON, ".css": api.LoaderCSS}

// bundle joins the layout and the home page with the project's files that they import. Packages are left for the sandbox to find.
func bundle(project spec.Tree) (code, styles []byte, err error) {
	fromProject := func(build api.PluginBuild) {
		build.OnResolve(api.OnResolveOptions{Filter: "^"}, func(wanted api.OnResolveArgs) (api.OnResolveResult, error) {
			return resolve(project, wanted)
		})
		build.OnLoad(api.OnLoadOptions{Filter: "^", Namespace: namespace}, func(wanted api.OnLoadArgs) (api.OnLoadResult, error) {
			return api.OnLoadResult{Contents: new(string(project[wanted.Path])), Loader: loaders[path.Ext(wanted.Path)]}, nil
		})
	}
	built := api.Build(api.BuildOptions{
		Stdin: &api.StdinOptions{Contents: entry}, Plugins: []api.Plugin{{Name: namespace, Setup: fromProject}},
		Bundle: true, Outfile: "never-written.js", Format: api.FormatCommonJS, JSX: api.JSXAutomatic, LogLevel: api.LogLevelSilent,
	})
	if len(built.Errors) > 0 {
		return nil, nil, fmt.Errorf("bundling a page: %s", built.Errors[0].Text)
	}
	for _, file := range built.OutputFiles {
		if strings.HasSuffix(file.Path, ".css") {
			styles = file.Contents
		} else {
			code = file.Contents
		}
	}
	return code, styles, nil
}

func resolve(project spec.Tree, wanted api.OnResolveArgs) (api.OnResolveResult, error) {
	stem, fromRoot := strings.CutPrefix(wanted.Path, "@/")
	if strings.HasPrefix(stem, ".") {
		stem = path.Join(path.Dir(wanted.Importer), stem)
	} else if !fromRoot {
		return api.OnResolveResult{Path: wanted.Path, External: true}, nil
	}
	for _, name := range []string{stem, stem + ".tsx", stem + ".ts"} {
		if project[name] != nil {
			return api.OnResolveResult{Path: name, Namespace: namespace}, nil
		}
	}
	return api.OnResolveResult{}, fmt.Errorf("the project has no %s", stem)
}
