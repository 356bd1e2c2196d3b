package session

import "time"

// CommandDuplicate is the one turn that a copy's log begins with. It is written already ended, and never runs.
const CommandDuplicate = "duplicate"

// CopyOf is the log of a duplicate: the original's uploads and versions, with what the gates said of them, as one finished turn.
// It takes named events only, so the chat, the spending, the deployments and whatever is added to logs later stay behind.
func CopyOf(log []Entry, inputID, title, reply string, now time.Time) (copied []Entry) {
	add := func(at time.Time, events ...Event) {
		for _, event := range events {
			copied = append(copied, Entry{Seq: len(copied), At: at, Event: event})
		}
	}
	original := Fold(log)
	input := Input{ID: inputID, Command: &Command{Name: CommandDuplicate}, Attachments: original.Talk.Uploads}
	if original.Preview.Version == 0 {
		input.Attachments = original.Attachments // The next build gets these, so none may be of a request that was refused.
	}
	add(now, InputQueued{input}, TurnStarted{}, Renamed{Title: title})
	for _, entry := range log {
		switch event := entry.Event.(type) {
		case Concluded:
			if event.Outcome == OutcomeDeployed {
				event.Outcome = OutcomePreviewReady
			}
			add(entry.At, event)
		case LanguageSeen, VersionSaved, VersionLabelled, ChecksWritten, GateChecked, RequirementsChecked, FlowsChecked, Reviewed,
			FindingAccepted, PreviewChanged:
			add(entry.At, event)
		}
	}
	add(now, Said{Text: reply}, TurnEnded{})
	return copied
}
