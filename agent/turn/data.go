package turn

import (
	"github.com/eveable/eveable/internal/markdown"
	"github.com/eveable/eveable/internal/schemachange"
	"github.com/eveable/eveable/internal/session"
)

// DataQuestion is what a version would do to stored data. No model words it, no flag answers it, and any other input lets it lapse.
type DataQuestion struct {
	// Opening leads to the effects, and Safeguard follows them if they lose values.
	Opening, Safeguard string
	Effects            schemachange.Effects
	// At is the place whose data it is.
	At string
	// Then is what a yes goes on with, and Project the Vercel project that has been confirmed for that.
	Then    session.Command
	Project string
}

// Question puts it for Turn.Ask.
func (q DataQuestion) Question() session.Question {
	var lines []string
	for _, effect := range q.Effects {
		lines = append(lines, effect.Text)
	}
	yes, closing := session.Option{ID: session.OptionAgree, Label: "Go ahead anyway", Style: "danger"}, "Go ahead?"
	if q.Effects.Lose() {
		yes.Label, closing = "Change the data", q.Safeguard+" Change the data?"
	}
	return session.Question{
		Kind: session.QuestionData, Prompt: markdown.Paragraphs(markdown.Bulleted(q.Opening, lines), closing),
		Options: []session.Option{{ID: session.OptionStop, Label: "Leave it as it is", Style: "default"}, yes},
		Covers:  q.Effects.Keys(q.At), Confirms: &q.Then, Project: q.Project,
	}
}

// DumpIsTaken is the Safeguard of a database that Eveable keeps.
const DumpIsTaken = "A dump is taken first, which you can download and restore in the Publishing tab. " +
	"The values are also set aside in the database, so going back to an earlier version brings them back."
