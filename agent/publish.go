package agent

import (
	"context"
	"fmt"

	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
)

var (
	previewOption    = session.Option{ID: session.OptionPreview, Label: "Deploy a preview", Style: "default"}
	productionOption = session.Option{ID: session.OptionProduction, Label: "Publish to production", Style: "primary"}
	notNowOption     = session.Option{ID: session.OptionStop, Label: "Not now", Style: "default"}
)

func (t *turn) askBeforeDeploying() {
	t.ask("", session.Question{
		Kind: session.QuestionPublish, Options: []session.Option{previewOption, notNowOption},
		Prompt: "No model has judged this site's content. Look at the preview first: deploy it to Vercel?",
	})
}

// offerToPublish asks where the newest version should go. Production is never reached without this question.
func (t *turn) offerToPublish(ctx context.Context) error {
	head, _ := t.State.Head()
	if !t.State.Releasable(head.Commit) {
		return t.release(ctx, change{})
	}
	if t.config.Vercel.Key == "" {
		return t.publish(ctx, session.Question{}, session.OptionPreview) // which names the missing setting
	}
	question := session.Question{
		Kind: session.QuestionPublish, Options: []session.Option{productionOption, previewOption, notNowOption}, Project: t.config.VercelProject,
		Prompt: fmt.Sprintf("Publish version %d? Production is the address that the public uses.", head.Number),
	}
	if question.Project != "" {
		question.Prompt += fmt.Sprintf(" It replaces what the Vercel project `%s` serves now.", question.Project)
	}
	t.ask("", question)
	return nil
}

// publish carries out the answer to a publish question.
func (t *turn) publish(ctx context.Context, question session.Question, option string) error {
	target := spec.TargetPreview
	if option == session.OptionProduction {
		target = spec.TargetProduction
	}
	deployed, err := t.deploy(ctx, target, question.Project)
	if err != nil {
		return err
	}
	return (&release{turn: t}).conclude(ctx, nil, &deployed.Result)
}

// askToConfirmProject follows a deployment that stopped short of another project's production.
func (t *turn) askToConfirmProject(project string) {
	t.ask("", session.Question{
		Kind: session.QuestionPublish, Options: []session.Option{productionOption, notNowOption}, Project: project,
		Prompt: fmt.Sprintf("Make this app the production of the Vercel project `%s`?", project),
	})
}
