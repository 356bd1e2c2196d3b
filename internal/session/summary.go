package session

import (
	"strings"
)

const maxTitleRunes = 80

// Summary is the part of the state that a list of sessions shows. The store keeps it current.
type Summary struct {
	Title     string  `json:"title"`
	Named     bool    `json:"named,omitempty"` // the owner chose the title
	Unstarted int     `json:"unstarted,omitempty"`
	Working   bool    `json:"working,omitempty"`
	Closed    bool    `json:"closed,omitempty"`
	Ending    bool    `json:"ending,omitempty"` // it closes once no turn is left
	Outcome   Outcome `json:"outcome,omitempty"`
	Thumbnail string  `json:"thumbnail,omitempty"` // a screenshot's ID
	Workspace string  `json:"workspace,omitempty"` // its ID, for a session about a repository
}

// Busy reports whether a turn is running or queued.
func (s Summary) Busy() bool { return s.Working || s.Unstarted > 0 }

// Apply moves the summary past one entry.
func (s *Summary) Apply(entry Entry) {
	switch event := entry.Event.(type) {
	case InputQueued:
		s.Unstarted++
		if s.Title == "" {
			s.Title = Title(event.Text)
		}
	case TurnStarted:
		s.Unstarted--
		s.Working = true
	case TurnEnded:
		s.Working, s.Closed = false, (event.Closes || s.Ending) && s.Unstarted == 0
	case Controlled:
		if event.Name == ControlEnd {
			s.Ending, s.Closed = true, !s.Busy()
		}
	case DesignProposed:
		s.titleBy(event.Brief.Plan.Name)
	case DesignCorrected:
		s.titleBy(event.Brief.Plan.Name)
	case WorkspaceOpened:
		s.Workspace = event.WorkspaceID
	case Renamed:
		s.Title, s.Named = event.Title, true
	case VersionSaved:
		s.Outcome = ""
	case HostingStopped:
		if s.Outcome == OutcomeDeployed {
			s.Outcome = OutcomePreviewReady
		}
	case Concluded:
		s.Outcome = event.Outcome
	case PreviewChanged:
		for _, shot := range event.Screenshots {
			if shot.Route == "/" && shot.Viewport == "desktop" {
				s.Thumbnail = shot.ID
			}
		}
	}
}

func (s *Summary) titleBy(planned string) {
	if !s.Named {
		s.Title = Title(planned)
	}
}

// Title shortens text to one line.
func Title(text string) string {
	runes := []rune(strings.Join(strings.Fields(text), " "))
	if len(runes) > maxTitleRunes {
		return string(runes[:maxTitleRunes-1]) + "…"
	}
	return string(runes)
}
