package app

import (
	"context"
	"fmt"
	"net/http"

	"github.com/eveable/eveable/agent/gates"
	"github.com/eveable/eveable/agent/publish"
	"github.com/eveable/eveable/internal/refusal"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/starter"
)

// CheckCommand refuses a command before it is queued.
func CheckCommand(state *session.State, targets publish.Targets, command session.Command) (err error) {
	switch newest := len(state.Versions); command.Name {
	case session.CommandRestore, session.CommandSave:
		_, err = VersionOf(state, command.Version)
	case session.CommandRecheck, session.CommandRepair, session.CommandPublish:
		_, err = VersionOf(state, newest)
		if err == nil && command.Version != 0 && command.Version != newest {
			err = refusal.New(http.StatusConflict, "%s takes the newest version, which is %d; restore version %d first",
				command.Name, newest, command.Version)
		}
	case session.CommandPromote, session.CommandRollback:
		_, _, err = targets.Find(state, command)
	case session.CommandUnhost:
		if _, hosted := state.Live(spec.TargetHosted); !hosted {
			err = refusal.New(http.StatusConflict, "the app is not hosted")
		}
	default:
		err = refusal.New(http.StatusBadRequest, "there is no command %q", command.Name)
	}
	return err
}

// VersionOf refuses a number that no version has.
func VersionOf(state *session.State, number int) (session.Version, error) {
	version, ok := state.Version(number)
	switch {
	case len(state.Versions) == 0:
		return version, refusal.New(http.StatusNotFound, "nothing has been built in this session yet")
	case !ok:
		return version, refusal.New(http.StatusNotFound, "there is no version %d; the newest is %d", number, len(state.Versions))
	}
	return version, nil
}

func (p Pipeline) publisher() publish.Publisher {
	return publish.Publisher{Turn: p.Turn, Targets: p.Targets}
}

func (p Pipeline) command(ctx context.Context, command session.Command) error {
	switch command.Name {
	case session.CommandRestore:
		return p.restore(ctx, command.Version)
	case session.CommandSave:
		return p.save(ctx, command)
	case session.CommandRecheck:
		return p.recheck(ctx)
	case session.CommandRetry:
		return p.retry(ctx)
	case session.CommandRepair:
		return p.repair(ctx, command.Text)
	case session.CommandPromote, session.CommandRollback:
		return p.publisher().AskToSwitch(ctx, command)
	case session.CommandUnhost:
		return p.publisher().AskToStop(ctx, command)
	}
	return p.offerToPublish(ctx)
}

// restore makes an earlier version the newest. Autofix stays out of it, since the owner asked for those very files.
func (p Pipeline) restore(ctx context.Context, number int) error {
	return p.restoreAs(ctx, number, fmt.Sprintf("Restored version %d. Later versions and stored data are kept.", number))
}

func (p Pipeline) restoreAs(ctx context.Context, number int, summary string) error {
	version, _ := p.Turn.State.Version(number)
	gone := dropped(seen(p.Turn.State).Source.Brief.Requirements, version.Source.Brief.Requirements)
	back, err := earlierDraft(ctx, p.Turn, p.Sandbox.App, version)
	if err != nil {
		return err
	} else if back.Draft == "" {
		return p.Turn.Say.Tell(ctx, "**Nothing was changed.** "+back.Declined)
	}
	if err := p.Turn.Versions.Save(ctx, back.Draft, version.Source, summary); err != nil {
		return err
	}
	r := p.newRelease(change{Summary: summary, Notes: gone})
	r.forgoRepairs()
	return r.run(ctx)
}

// repair goes on with what fails or is unbuilt, after an error that the owner met in the preview, if there is one.
func (p Pipeline) repair(ctx context.Context, met string) error {
	earlier, err := startFromSeen(ctx, p.Turn, met == "")
	if err != nil {
		return err
	}
	r := p.newRelease(change{Notes: earlier})
	r.goesOn = met == ""
	if met != "" {
		failure := spec.Failure{Gate: spec.GateBrowser, Summary: "The owner ran into an error in the preview.", Log: met}
		if changed, err := r.loop.Try(ctx, failure); err != nil {
			return err
		} else if !changed {
			return p.unchanged(ctx, r.loop.GaveUp, earlier)
		}
	}
	return r.run(ctx)
}

// unchanged ends a turn that made no version.
func (p Pipeline) unchanged(ctx context.Context, why string, earlier []string) error {
	t := p.Turn
	// The newest version has yet to meet the gates if its turn was cut short.
	if len(t.State.Versions) > 0 && t.State.Outcome == "" && t.Question == nil {
		return p.newRelease(change{Notes: append([]string{"Nothing was changed. " + why}, earlier...)}).run(ctx)
	}
	lines := []string{"**Nothing was changed.** " + why}
	if t.Spent.Tokens() > 0 {
		lines = append(lines, "This turn used "+t.Spent.Describe()+".")
	}
	return t.Say.Tell(ctx, lines...)
}

// offerToPublish asks where the newest version should go, once it has passed every gate.
func (p Pipeline) offerToPublish(ctx context.Context) error {
	head, files, err := p.Turn.Versions.Head(ctx)
	if err != nil {
		return err
	}
	if owed, err := gates.Owed(ctx, p.Turn, Gates); err != nil {
		return err
	} else if owed || !starter.Upgrade(files).Equal(files) {
		return p.newRelease(change{Notes: carried(p.Turn.State, head)}).checkAndOffer(ctx, nil)
	}
	return p.publisher().AskWhere(ctx)
}

// publish carries out the answer to a publish question.
func (p Pipeline) publish(ctx context.Context, question session.Question, option string) error {
	to := p.Targets.Chosen(option)
	switch confirms := question.Confirms; {
	case option == session.OptionUnhost:
		return p.publisher().Stop(ctx)
	case option == session.OptionStop || to == nil:
		return p.Turn.Say.Tell(ctx, "Nothing was changed.")
	case confirms != nil && confirms.Name != session.CommandPublish:
		return p.publisher().Switch(ctx, *confirms, question.Project)
	}
	// The question may have been asked by a release that had fewer gates.
	if owed, err := gates.Owed(ctx, p.Turn, Gates); err != nil {
		return err
	} else if owed {
		return p.offerToPublish(ctx)
	}
	r, isPreview := p.newRelease(change{}), to.Describe().Name == spec.TargetPreview
	if isPreview {
		question.Project = "" // Confirming a preview confirms no replacement of production.
	}
	switch repaired, failed, err := r.deploy(ctx, to, option, question.Project); {
	case err != nil || !repaired:
		return err
	case isPreview:
		return r.run(ctx)
	default: // The user confirmed the version that failed, and has yet to see this one.
		return r.checkAndOffer(ctx, failed)
	}
}
