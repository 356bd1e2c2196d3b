package publish

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/eveable/eveable/agent/journal"
	"github.com/eveable/eveable/internal/domains"
	"github.com/eveable/eveable/internal/markdown"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/tools/target"
)

// A site that has become code has no spec to ask, but keeps its marks in these files.
var (
	siteSources         = []string{"site.ts", "app/page.tsx"}
	markedAsPlaceholder = regexp.MustCompile(`(?m)\bplaceholder: true| placeholder (?:/>|\w+=)|^\s*placeholder$`)
)

// Confirm is the only way to anything that the public sees. No model words the question, and any other input lets it lapse.
// The project is one that is not the app's own, whose production a confirmation would replace.
func (p Publisher) Confirm(question session.Question, project string, options ...session.Option) {
	question.Kind, question.Project = session.QuestionPublish, project
	version := len(p.Turn.State.Versions)
	if question.Confirms != nil {
		question.Prompt, version = p.shortfallsOf(*question.Confirms)+question.Prompt, question.Confirms.Version
	}
	question.Prompt = markdown.Paragraphs(p.placeholdersIn(version), question.Prompt)
	question.Options = slices.Concat(options, []session.Option{{ID: session.OptionStop, Label: "Not now", Style: "default"}})
	if project != "" {
		question.Prompt += fmt.Sprintf(" Production replaces what the Vercel project `%s` serves now.", project)
	}
	p.Turn.Ask("", question)
}

// shortfallsOf names what does not work in a version, so that nobody publishes that unknowingly.
func (p Publisher) shortfallsOf(command session.Command) string {
	number := command.Version
	version, _ := p.Turn.State.Version(number)
	shortfalls := p.Turn.State.Shortfalls(version.Commit)
	// Only going back can reach a version that has not met today's gates.
	if command.Deployment != "" && version.Source.Site == nil && !p.Turn.State.Met(version.Commit, spec.GateProbe) {
		return fmt.Sprintf("Version %d is from before apps were tried as each role, so nothing behind a sign-in was checked.\n\n", number)
	} else if len(shortfalls) == 0 {
		return ""
	}
	return markdown.Bulleted(fmt.Sprintf("Not everything works in version %d:", number), shortfalls) + "\n\n"
}

// placeholdersIn names a site's stand-in facts, so that nobody publishes those unknowingly.
func (p Publisher) placeholdersIn(number int) string {
	t := p.Turn
	version, _ := t.State.Version(number)
	if version.Source.Site == nil {
		return ""
	}
	list := markdown.Bulleted("Visitors would see these placeholders:", version.Source.Site.Placeholders())
	if list == "" || number != len(t.State.Versions) {
		return list
	}
	return fmt.Sprintf("%s\n\n[Replace them on the page](%s)", list, t.PlaceholdersPage())
}

// AskWhere offers every target that is set up for the newest version.
func (p Publisher) AskWhere(ctx context.Context) error {
	head, files, err := p.Turn.Versions.Head(ctx)
	if err != nil {
		return err
	}
	var options []session.Option
	var notes []string
	var project string
	for _, to := range p.Targets {
		about := to.Describe()
		if about.Needs != "" {
			continue
		}
		offered, note := []session.Option{about.Option}, ""
		if chooser, chooses := to.(target.Chooser); chooses {
			offered, note, err = chooser.Options(ctx, p.Turn.Session.ID, files)
			if err != nil {
				return err
			}
		}
		if about.Name == spec.TargetProduction {
			project, note = about.Project, "Production is the address that the public uses."
		}
		options = append(options, offered...)
		if note != "" {
			notes = append(notes, note)
		}
	}
	options[0].Style = "primary"
	if len(options) == 1 { // There is nothing to tell it from.
		options[0].Description = ""
	}
	prompt := fmt.Sprintf("Publish version %d? %s", head.Number, Audience(domains.OnlyHere(p.Turn.Config.HostingDomain)))
	if head.Source.Site == nil && slices.ContainsFunc(siteSources, func(name string) bool { return markedAsPlaceholder.Match(files[name]) }) {
		prompt = markdown.Paragraphs("**Some of its text is still marked as a placeholder, which visitors would see.**", prompt)
	}
	p.Confirm(session.Question{
		Prompt:   strings.Join(append([]string{prompt}, notes...), " "),
		Confirms: &session.Command{Name: session.CommandPublish, Version: head.Number},
	}, project, options...)
	return nil
}

// AskToStop asks before the hosted app is taken offline.
func (p Publisher) AskToStop(ctx context.Context, command session.Command) error {
	live, hosted := p.Turn.State.Live(spec.TargetHosted)
	if !hosted {
		return p.Turn.Say.Tell(ctx, cmp.Or(p.stillPublic(), "It is not published, so there is nothing to take offline."))
	}
	prompt := fmt.Sprintf("Take %s offline? Nobody can open it until you publish again. Its data is kept.", live.URL)
	p.Confirm(session.Question{Confirms: &command, Prompt: prompt}, "",
		session.Option{ID: session.OptionUnhost, Label: "Yes, take it offline", Style: "danger"})
	return nil
}

// stillPublic names the places that Eveable cannot take the app away from.
func (p Publisher) stillPublic() string {
	var sentences []string
	for _, to := range p.Targets {
		about := to.Describe()
		if live, isLive := p.Turn.State.Live(about.Name); isLive && about.Name != spec.TargetHosted {
			sentences = append(sentences, fmt.Sprintf("The copy at %s (%s) stays online until you remove it there.", live.URL, about.Title))
		}
	}
	return strings.Join(sentences, " ")
}

// Stop is stop_hosting.
func (p Publisher) Stop(ctx context.Context) error {
	type result = journal.Result[map[string]string]
	_, err := journal.Run(ctx, p.Turn.Journal, journal.Tool("stop_hosting", map[string]any{}), func(*journal.Step) (result, error) {
		// Half a stop would leave the log at odds with the address.
		err := p.Targets.Named(spec.TargetHosted).(target.Stopper).Stop(context.WithoutCancel(ctx), p.Turn.Session.ID)
		return result{Value: map[string]string{"agent": "hosting", "status": "stopped"}, Facts: []session.Event{session.HostingStopped{}}}, err
	})
	if err != nil {
		return err
	}
	return p.Turn.Say.Tell(ctx, strings.TrimSpace("**Taken offline.** Its data and its address are kept for when you publish it again. "+
		p.stillPublic()))
}
