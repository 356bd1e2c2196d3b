package view

import (
	"fmt"
	"slices"

	"github.com/eveable/eveable/internal/spec"
)

var tabs = []string{"preview", "files", "versions", "security", "screenshots", "inbox", "deployments", "cost"}

// sketched is the latest design, and an id that changes with it.
func (p *Project) sketched() (*spec.Brief, string) {
	for _, item := range slices.Backward(p.blocks) {
		if item.brief != nil {
			return item.brief, "sketch-" + item.id
		}
	}
	return nil, ""
}

func (p *Project) sketchNote() string {
	if open := p.openStep(); open.name != "" {
		return open.title()
	} else if p.State.Busy() {
		return "Working"
	} else if len(p.State.Versions) > 0 {
		return "No version has passed the checks yet. The chat says why."
	}
	return "A sketch of the colours, type and outline. Nothing is built yet."
}

// previewNote says so when the preview is not the newest version.
func (p *Project) previewNote() string {
	newest, shown := len(p.State.Versions), p.State.Preview.Version
	if newest == shown {
		return ""
	} else if p.State.Busy() {
		return fmt.Sprintf("Checking version %d. This is still version %d.", newest, shown)
	}
	return fmt.Sprintf("Version %d has not passed the checks. This is version %d.", newest, shown)
}

func (p *Project) versionStatus(number int) status {
	switch version, _ := p.State.Version(number); {
	case p.State.Releasable(version.Commit):
		return status{"good", "Passed"}
	case p.State.Busy() && number == len(p.State.Versions):
		return status{"busy", "Checking"}
	}
	return status{"bad", "Not passed"}
}
