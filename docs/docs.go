// Package docs holds the manual, which the chat answers from.
package docs

import "embed"

// Manual is the pages for those who use and run Eveable.
//
//go:embed tutorial.md guides/*.md reference/commands.md reference/limits.md reference/settings.md
var Manual embed.FS
