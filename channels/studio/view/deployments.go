package view

import (
	"github.com/eveable/eveable/agent"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
)

var targets = []string{spec.TargetProduction, spec.TargetHosted, spec.TargetPreview}

var targetNames = map[string]string{spec.TargetProduction: "Vercel production", spec.TargetHosted: "Hosted here", spec.TargetPreview: "Vercel preview"}

var actionNames = map[string]string{"deploy": "deployed", "promote": "promoted", "rollback": "rolled back"}

// nextMove is the API's action on an entry of the history, and its label. Both are empty if there is none.
func nextMove(publishing agent.Publishing, entry session.Deployment) (action, label string) {
	if entry.Target == spec.TargetPreview {
		return "promote", "Promote"
	} else if publishing.Live[entry.Target].ID != entry.ID {
		return "rollback", "Roll back to this"
	}
	return "", ""
}
