package app

import (
	"context"
	"fmt"
	"strings"

	"github.com/eveable/eveable/agent/publish"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/tools/appenv"
)

// standing says what is in the preview and what is published, in words for the owner.
func (t talker) standing() (sentences []string) {
	head, built := t.State.Head()
	if !built {
		return []string{"Nothing has been built yet."}
	}
	for _, to := range t.targets {
		about := to.Describe()
		if live, isLive := t.State.Live(about.Name); isLive && live.Unverified {
			sentences = append(sentences, fmt.Sprintf("Version %d was published (%s), but its address did not answer.", live.Version, about.Title))
		} else if isLive {
			sentences = append(sentences, fmt.Sprintf("Version %d is published. %s", live.Version, publish.WhereItIs(about, live.URL)))
		}
	}
	if _, wasHosted := t.State.LastTo(spec.TargetHosted); len(sentences) == 0 && wasHosted {
		sentences = append(sentences, "It has been taken offline.")
	} else if len(sentences) == 0 {
		sentences = append(sentences, "It is not published.")
	}
	if shown := t.State.Preview.Version; shown > 0 {
		sentences = append(sentences, fmt.Sprintf("The preview shows version %d.", shown))
	}
	if !t.State.Releasable(head.Commit) {
		sentences = append(sentences, fmt.Sprintf("The newest version, %d, has not passed every check.", head.Number))
	}
	return sentences
}

// facts is what the conversation subagent may say about the session.
func (t talker) facts() []string {
	facts := t.standing()
	if situation(t.State).AwaitingApproval {
		facts = append(facts, "This design awaits approval:\n"+describeDesign(t.State.Proposal.Brief))
	}
	head, built := t.State.Head()
	if !built {
		return facts
	}
	facts = append(facts, fmt.Sprintf("The newest version is %d: %s", head.Number, head.Summary),
		"Source as a zip: "+t.Links.Export(t.Session))
	if t.State.Preview.Version > 0 {
		facts = append(facts, "Preview: "+t.Links.Preview(t.Session))
	}
	if site := head.Source.Site; site != nil && len(site.Placeholders()) > 0 {
		facts = append(facts, "It still has these placeholders: "+strings.Join(site.Placeholders(), "; "))
	}
	return append(facts, t.State.Shortfalls(head.Commit)...)
}

// keys says which values the newest version has or still needs, by name alone.
func (t talker) keys(ctx context.Context) (sentences []string, err error) {
	if len(t.State.Versions) == 0 {
		return nil, nil
	}
	_, files, err := t.Versions.Head(ctx)
	if err != nil {
		return nil, err
	}
	card, err := t.Env.Of(t.Session.ID).Approvals().Card(ctx, files)
	for _, value := range card.Values {
		if value.Source == appenv.SourceOwner {
			sentences = append(sentences, fmt.Sprintf("This project has its `%s`.", value.Name))
		} else if value.Awaited() {
			sentences = append(sentences, fmt.Sprintf("This project still needs `%s` before it can be published.", value.Name))
		}
	}
	if len(sentences) == 0 {
		sentences = []string{"This project needs no key so far."}
	}
	return sentences, err
}
