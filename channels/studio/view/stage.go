package view

import (
	"fmt"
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
