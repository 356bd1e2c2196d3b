package publish

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/eveable/eveable/internal/refusal"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/tools/target"
)

// Find gives the entry of the history that a promotion or rollback would make live, and the target where it would be.
func (all Targets) Find(state *session.State, command session.Command) (entry session.Deployment, at target.Target, err error) {
	if command.Name == session.CommandRollback && command.Deployment == "" {
		command.Deployment, err = all.oneStepBack(state, command.Target)
		if err != nil {
			return entry, nil, err
		}
	}
	i := slices.IndexFunc(state.Deployments, func(d session.Deployment) bool { return d.ID == command.Deployment })
	if i < 0 {
		return entry, nil, refusal.New(http.StatusNotFound, "this app's history has no deployment %q", session.Title(command.Deployment))
	}
	entry = state.Deployments[i]
	at = all.Named(entry.Target)
	if entry.Target == spec.TargetPreview {
		at = all.Named(spec.TargetProduction)
	}
	version, _ := state.Version(entry.Version)
	live, _ := state.Live(entry.Target)
	switch {
	case at == nil:
		err = refusal.New(http.StatusConflict, "%s went to %s, which this Eveable cannot publish to", entry.ID, entry.Target)
	case command.Name == session.CommandPromote && at.Describe().Name != spec.TargetProduction:
		err = refusal.New(http.StatusConflict, "%s is not on Vercel, so it cannot be promoted; roll back to it instead", entry.ID)
	case command.Name == session.CommandRollback && entry.Target == spec.TargetPreview:
		err = refusal.New(http.StatusConflict, "%s is a preview that was never live; promote it instead", entry.ID)
	case at.Describe().Certain && live.ID == entry.ID:
		err = refusal.New(http.StatusConflict, "version %d is live already", entry.Version)
	case !state.Releasable(version.Commit):
		err = refusal.New(http.StatusConflict, "version %d failed a later check, and %v", entry.Version, errNotReleasable)
	}
	return entry, at, err
}

// oneStepBack is what was live before the live deployment first was, so that a second rollback goes further back.
func (all Targets) oneStepBack(state *session.State, name string) (string, error) {
	var public, inUse []string
	for _, to := range all {
		if name := to.Describe().Name; name != spec.TargetPreview {
			public = append(public, name)
			if _, isLive := state.Live(name); isLive {
				inUse = append(inUse, name)
			}
		}
	}
	if name == "" && len(inUse) > 1 || name != "" && !slices.Contains(public, name) {
		return "", refusal.New(http.StatusBadRequest, "name the target to roll back: %s", strings.Join(public, " or "))
	}
	name = cmp.Or(name, append(inUse, public...)[0])
	live, _ := state.Live(name)
	before := ""
	for _, entry := range state.Deployments {
		if entry.ID == live.ID {
			if before != "" {
				return before, nil
			}
			break
		} else if entry.Target == name {
			before = entry.ID
		}
	}
	return "", refusal.New(http.StatusConflict, "no earlier version was published, so there is none to go back to")
}

// AskToSwitch asks before a promotion or rollback.
func (p Publisher) AskToSwitch(ctx context.Context, command session.Command) error {
	entry, at, err := p.Targets.Find(p.Turn.State, command)
	if err != nil {
		return p.Turn.Say.Tell(ctx, fmt.Sprintf("Nothing was changed: %v.", err)) // The history moved on while the command waited.
	}
	p.confirmSwitch(command.Name, entry, at.Describe())
	return nil
}

// AskToRollBack is AskToSwitch for a message, which names a version or means one step back.
func (p Publisher) AskToRollBack(ctx context.Context, version int) error {
	t, live := p.Turn, p.public()
	if len(live) > 1 {
		return t.Say.Tell(ctx, t.Linked("It is published in more than one place. Choose what to go back to in the Publishing tab."))
	} else if len(live) == 0 && version == 0 {
		return t.Say.Tell(ctx, t.Linked("It is offline, so there is nothing to roll back. The Publishing tab can publish it again."))
	}
	command := session.Command{Name: session.CommandRollback}
	for _, entry := range t.State.Deployments {
		if entry.Version == version && entry.Target != spec.TargetPreview && (len(live) == 0 || entry.Target == live[0].Target) {
			command.Deployment = entry.ID
		}
	}
	if version != 0 && command.Deployment == "" {
		return t.Say.Tell(ctx, fmt.Sprintf("Version %d was never published. Say “restore version %[1]d”, and then “publish”.", version))
	}
	return p.AskToSwitch(ctx, command)
}

// public lists what the public gets now.
func (p Publisher) public() (live []session.Deployment) {
	for _, to := range p.Targets {
		if entry, isLive := p.Turn.State.Live(to.Describe().Name); isLive && entry.Target != spec.TargetPreview {
			live = append(live, entry)
		}
	}
	return live
}

func (p Publisher) confirmSwitch(verb string, entry session.Deployment, at target.Description) {
	prompt, label := cmp.Or(at.Rollback, "Roll back to version %d?"), "Yes, roll back"
	if verb == session.CommandPromote {
		prompt, label = "Promote version %d to production, the address that the public uses?", "Promote to production"
	}
	p.Confirm(session.Question{
		Prompt: fmt.Sprintf(prompt, entry.Version), Confirms: &session.Command{Name: verb, Deployment: entry.ID, Version: entry.Version},
	}, at.Project, session.Option{ID: at.Option.ID, Label: label, Style: "primary"})
}

// Switch carries out a confirmed promotion or rollback. It says nothing of the newest version, so it sets no outcome.
func (p Publisher) Switch(ctx context.Context, command session.Command, confirmedProject string) error {
	say := p.Turn.Say
	entry, at, err := p.Targets.Find(p.Turn.State, command)
	if err != nil {
		return say.Tell(ctx, fmt.Sprintf("Nothing was changed: %v.", err))
	}
	request := target.Request{Action: session.ActionRollback, Earlier: entry, ConfirmedProject: confirmedProject}
	if command.Name == session.CommandPromote {
		request.Action = session.ActionPromote
	}
	version, _ := p.Turn.State.Version(entry.Version)
	done, err := p.send(ctx, at, version, request)
	switch result := done.Result; {
	case err != nil, p.Turn.Question != nil:
		return err
	case result.ConfirmProject != "":
		about := at.Describe()
		about.Project = result.ConfirmProject
		p.confirmSwitch(command.Name, entry, about)
		return nil
	case result.Deployed():
		said := fmt.Sprintf("**Version %d is live.** %s", entry.Version, WhereItIs(at.Describe(), result.DeploymentURL))
		return say.Tell(ctx, append([]string{said}, result.Notes...)...)
	case result.Public():
		return say.Tell(ctx, fmt.Sprintf("Version %d is what the public gets now, but it is not verified: %s", entry.Version, result.Message))
	}
	return say.Tell(ctx, fmt.Sprintf("The %s did not go through: %s", command.Name, done.Result.Message))
}
