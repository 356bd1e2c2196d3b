// Package database is the starter feature that gives an app Postgres, through Drizzle.
package database

import (
	"embed"
	"regexp"
	"strings"

	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/starter/feature"
)

//go:embed all:files handbook.md readme.md compose.yaml
var folder embed.FS

// Feature declares it.
var Feature = feature.Feature{
	Name: spec.FeatureDatabase, Folder: folder, Marker: "db/open.ts",
	When:          "when anything must be kept or shared.",
	Packages:      []string{"drizzle-kit", "drizzle-orm", "pg", "tsx"},
	Values:        []feature.Value{{Name: "DATABASE_URL", About: "The address of a Postgres database.", Required: true}},
	ServerModules: []string{"@/db"},
	Protects:      protects,
	Adopts:        "drizzle/", // Migrations outlive a restore.
}

// SheetsFolder holds the rows of attached sheets, and their loader.
const SheetsFolder = "db/sheets/"

var plumbing = regexp.MustCompile(`^(db/(generate\.mjs|additive\.mjs|open\.ts|plumbing/.*)|compose\.yaml)$`)

func protects(path string, before, after []byte) bool {
	if path == "app/api/health/route.ts" || path == "instrumentation.ts" { // An app may have its own of these.
		return feature.Holds(folder, "files/"+path, before)
	}
	// An attached sheet's rows can be taken out of an app, but never rewritten.
	return plumbing.MatchString(path) || strings.HasPrefix(path, SheetsFolder) && after != nil
}
