// Package starter holds the Next.js project that every app begins as, its themes, and the blocks of one-page sites.
package starter

import (
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"fmt"
	"io/fs"
	"maps"
	"strings"
	"sync"

	"github.com/eveable/eveable/internal/spec"
)

const (
	// Marker is an attribute that only the untouched starter page carries.
	Marker = "data-eveable-starter"
	// SkipTypecheckEnv, set to "1", keeps `next build` from repeating a typecheck that has been run.
	SkipTypecheckEnv = "EVEABLE_SEPARATE_TYPECHECK"
)

//go:embed package.json package-lock.json base/app base/*.mjs base/tsconfig.json base/.gitignore all:site warmup
var projectFiles embed.FS

// Toolchain is the manifest and lockfile of every package that an app can use without an install.
func Toolchain() spec.Tree {
	return spec.Tree{manifestPath: embeddedFile(manifestPath), lockfilePath: embeddedFile(lockfilePath)}
}

// Base is the smallest app that builds.
func Base() spec.Tree { return maps.Clone(baseTree()) }

var baseTree = sync.OnceValue(func() spec.Tree {
	tree := embeddedFolder("base")
	theme, _ := ThemeNamed("studio")
	tree[ThemePath] = must(theme.CSS(theme.Palette, "en"))
	return WithManifest(tree, "app")
})

// SiteLibrary is every component and style sheet that a one-page site can draw on, at its path in the site.
func SiteLibrary() spec.Tree { return embeddedFolder("site") }

// Warmup is an app whose build fills Turbopack's cache with what both apps and sites need.
func Warmup() spec.Tree {
	tree := SiteLibrary()
	maps.Copy(tree, Base())
	maps.Copy(tree, embeddedFolder("warmup"))
	return WithManifest(tree, "app")
}

// Version changes whenever a prepared toolchain or build cache would be out of date.
func Version() string { return version() }

var version = sync.OnceValue(func() string {
	hash := sha256.New()
	for _, tree := range []spec.Tree{Toolchain(), Base(), embeddedFolder("warmup")} {
		for _, path := range tree.Paths() {
			hash.Write(fmt.Appendf(nil, "%s %d\n%s", path, len(tree[path]), tree[path]))
		}
	}
	return hex.EncodeToString(hash.Sum(nil)[:6])
})

func embeddedFile(path string) []byte { return must(projectFiles.ReadFile(path)) }

func embeddedFolder(folder string) spec.Tree {
	tree := spec.Tree{}
	return must(tree, fs.WalkDir(projectFiles, folder, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			tree[strings.TrimPrefix(path, folder+"/")] = embeddedFile(path)
		}
		return err
	}))
}

// must is for work on embedded files, which only a broken build of this program can fail.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
