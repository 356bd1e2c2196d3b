package agent

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/eveable/eveable/agent/app"
	"github.com/eveable/eveable/internal/handedit"
	"github.com/eveable/eveable/internal/refusal"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/tools/code"
)

// Save queues a change that a person made by hand. Its turn merges it with what came since its base, and runs every gate.
func (p Project) Save(ctx context.Context, edit handedit.Edit) (inputID string, err error) {
	state, err := p.agent.Store.Sessions().State(ctx, p.id)
	if err != nil {
		return "", err
	}
	command := session.Command{Name: session.CommandSave, Version: edit.Base}
	if err := p.agent.checkCommand(state, command); err != nil {
		return "", err
	}
	edit.Earlier = handedit.Content{}
	if edit.After != "" {
		earlier, err := p.savedEdit(ctx, state, edit)
		if err != nil {
			return "", err
		}
		edit.Follow(earlier)
	}
	hide, err := p.Redactor(ctx)
	if err != nil {
		return "", err
	}
	base, files, err := p.source(ctx, edit.Base)
	if err == nil {
		err = checkEdit(edit, base, handedit.Applied(files, edit.Earlier.Files), hide)
	}
	if err != nil {
		return "", err
	}
	edit.Summary = cmp.Or(session.Title(hide(edit.Summary)), "Edited by hand.")
	encoded, err := edit.Encode()
	if err != nil {
		return "", err
	}
	command.Text, command.Edit = edit.Summary, app.EditBlob(encoded)
	if err := p.agent.Store.Blobs().Put(ctx, p.id, map[string][]byte{command.Edit: encoded}); err != nil {
		return "", err
	}
	return p.agent.Submit(ctx, p.id, Message{Command: &command})
}

// savedEdit is the one that an edit goes on from.
func (p Project) savedEdit(ctx context.Context, state *session.State, edit handedit.Edit) (handedit.Edit, error) {
	inputs := slices.Clone(state.Queue)
	for _, past := range state.Talk.Turns {
		inputs = append(inputs, past.Input)
	}
	for _, input := range inputs {
		if command := input.Command; input.ID == edit.After && command != nil && command.Edit != "" && command.Version == edit.Base {
			return app.StoredEdit(ctx, p.agent.Store, p.id, *command)
		}
	}
	return edit, refusal.New(http.StatusConflict, "%q is no earlier save of version %d", edit.After, edit.Base)
}

func checkEdit(edit handedit.Edit, base session.Version, seen spec.Tree, hide func(string) string) error {
	if edit.Site == nil && len(edit.Files) == 0 {
		return refusal.New(http.StatusBadRequest, "there is no change to save")
	} else if edit.Site != nil && base.Source.Site == nil {
		return refusal.New(http.StatusConflict, "version %d is code, and has no sections to edit", base.Number)
	}
	holdsSecret := func(text string) bool { return hide(text) != text }
	const advice = "looks like it holds a key or a password. Take that out, and keep it with the project's values"
	if holdsSecret(strings.Join(edit.Typed, "\n")) {
		return refusal.New(http.StatusUnprocessableEntity, "the text "+advice)
	}
	if err := code.CheckByHand(seen, edit.Files); err != nil {
		return err
	}
	for name, content := range edit.Files {
		if code.IsText(content) && holdsSecret(string(content)) && !holdsSecret(string(seen[name])) {
			return refusal.New(http.StatusUnprocessableEntity, "%s "+advice, name)
		}
	}
	return nil
}
