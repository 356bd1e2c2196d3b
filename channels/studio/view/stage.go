package view

import (
	"fmt"
	"strings"
)

var tabs = []string{
	"preview", "manage", "requirements", "files", "versions", "security", "screenshots", "inbox", "deployments", "cost", "instructions",
}

// previewNote says so when the preview is not the newest version, or not the one that the public gets.
func (p *Project) previewNote() string {
	newest, shown := len(p.State.Versions), p.State.Preview.Version
	if behind := p.State.Behind(); newest == shown && len(behind) > 0 {
		return fmt.Sprintf("Version %d is live. This is version %d, which is not yet.", behind[0].Version, shown)
	} else if newest == shown {
		return ""
	} else if p.State.Busy() {
		return fmt.Sprintf("Checking version %d. This is still version %d.", newest, shown)
	}
	return fmt.Sprintf("Version %d has not passed the checks. This is version %d.", newest, shown)
}

func (p *Project) isEditable() bool { return p.State.Repo == nil && !p.IsViewer() }

// inputsUnderway and inputsShown tell the editor what has become of a save.
func (p *Project) inputsUnderway() string {
	var ids []string
	if running := p.State.Running; running != nil {
		ids = append(ids, running.ID)
	}
	for _, input := range p.State.Queue {
		ids = append(ids, input.ID)
	}
	return strings.Join(ids, " ")
}

// inputsShown are the recent ones whose versions reached the preview, the present one last.
func (p *Project) inputsShown() string {
	const recent = 20
	var ids []string
	shown := p.State.Preview.Version
	for _, version := range p.State.Versions[max(0, shown-recent):shown] {
		if version.Number == shown || p.State.Releasable(version.Commit) {
			ids = append(ids, version.InputID)
		}
	}
	return strings.Join(ids, " ")
}

func (p *Project) versionStatus(number int) status {
	version, _ := p.State.Version(number)
	switch standing := p.State.Standing(version); {
	case standing.Ready:
		return status{"good", standing.Heading()}
	case standing.Partial():
		return status{"waiting", standing.Heading()}
	case p.State.Busy() && number == len(p.State.Versions):
		return status{"busy", "Checking"}
	}
	return status{"bad", "Not passed"}
}
