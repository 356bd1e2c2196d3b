package app

import (
	"context"
	"regexp"
	"strings"

	"github.com/eveable/eveable/agent/journal"
	"github.com/eveable/eveable/agent/publish"
	"github.com/eveable/eveable/agent/turn"
	"github.com/eveable/eveable/internal/config"
	"github.com/eveable/eveable/internal/manual"
	"github.com/eveable/eveable/internal/markdown"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/subagents/conversation"
	"github.com/eveable/eveable/subagents/intent"
	"github.com/eveable/eveable/subagents/offline"
)

const (
	// maxPassages is how much of the manual a model is sent.
	maxPassages = 4
	// keysHeading is what the manual and the Publishing tab call an app's values.
	keysHeading = "Keys and secrets"
)

// unwrapped finds the line breaks within a paragraph of the manual, which a chat would show.
var unwrapped = regexp.MustCompile(`(\S)\n([^\s-])`)

// talker reads and answers messages that change nothing.
type talker struct {
	*turn.Turn
	targets publish.Targets
}

func (t talker) classify(ctx context.Context) (spec.Intent, error) {
	words := t.Input.Words()
	call := journal.Subagent("intent", words)
	return journal.Run(ctx, t.Journal, call, func(step *journal.Step) (result journal.Result[spec.Intent], err error) {
		material, err := turn.Material(ctx, t.Store, t.Session.ID, t.Input.Attachments)
		if err != nil {
			return result, err
		}
		verdict := &result.Value
		if t.HasModel() {
			input := intent.Input{
				Message: words, Context: t.Input.Context, Situation: situation(t.State), Recent: t.Recent(), Material: material,
				Instructions: t.Instructions,
			}
			for _, attachment := range t.Input.Attachments {
				input.Attachments = append(input.Attachments, attachment.Name)
			}
			*verdict, err = intent.Classify(ctx, t.Caller(ctx, step), input)
		} else {
			*verdict = t.classifyByRules(words, material)
		}
		if verdict.Language != "" {
			result.Facts = []session.Event{session.LanguageSeen{Language: verdict.Language}}
		}
		return result, err
	})
}

func (t talker) classifyByRules(words string, material []spec.Material) spec.Intent {
	for _, document := range material {
		if verdict := offline.Intent(document.Words(), spec.Situation{}); !verdict.Allowed {
			return verdict
		}
	}
	verdict := offline.Intent(words, situation(t.State))
	if len(t.Input.Attachments) > 0 && verdict.Intent == spec.IntentConversation && !offline.IsQuestion(words) {
		verdict.Intent, verdict.Reason = spec.IntentEdit, "The message brings material."
	}
	return verdict
}

func (t talker) chat(ctx context.Context, verdict spec.Intent) error {
	words := t.Input.Words()
	call := journal.Subagent("conversation", words)
	_, err := journal.Run(ctx, t.Journal, call, func(step *journal.Step) (journal.Result[turn.Response], error) {
		if !t.HasModel() {
			text, err := t.chatWithoutModel(ctx, verdict)
			return t.Say.Said(t.Linked(text)), err
		}
		keys, err := t.keys(ctx)
		if err != nil {
			return journal.Result[turn.Response]{}, err
		}
		input := conversation.ChatInput{Facts: append(t.facts(), keys...), Recent: t.Recent(), Context: t.Input.Context, Message: words}
		input.Material, err = t.Uploads.Documents(ctx)
		if err != nil {
			return journal.Result[turn.Response]{}, err
		}
		for _, passage := range manual.Search(verdict.LookUp+" "+words, maxPassages) {
			passage.Text = t.Linked(passage.Text)
			input.Manual = append(input.Manual, passage)
		}
		text, err := conversation.Chat(ctx, t.Caller(ctx, step), input, step.Text(ctx))
		return t.Say.Said(text), err
	})
	return err
}

// chatWithoutModel answers from the project's state or from the manual, and otherwise says what can be done next.
func (t talker) chatWithoutModel(ctx context.Context, verdict spec.Intent) (string, error) {
	words := t.Input.Words()
	if verdict.Intent == spec.IntentPublish {
		return "There is nothing to publish yet. " + t.nextStep(), nil
	} else if offline.AsksHowItStands(words) {
		return strings.Join(t.standing(), " "), nil
	}
	passage, found := manual.Answer(words)
	switch {
	case !offline.IsQuestion(words):
		return t.nextStep(), nil
	case !found:
		return markdown.Paragraphs("I found no answer to that in Eveable's manual. "+t.nextStep(),
			"Other questions need an AI model. "+config.ModelHelp), nil
	}
	answer := markdown.Paragraphs("*From the manual: "+passage.Heading+"*", unwrapped.ReplaceAllString(passage.Text, "$1 $2"))
	if !strings.Contains(passage.Text, keysHeading) {
		return answer, nil
	}
	keys, err := t.keys(ctx)
	return markdown.Paragraphs(answer, strings.Join(keys, " ")), err
}

func (t talker) nextStep() string {
	switch _, hosted := t.State.Live(spec.TargetHosted); {
	case aboutDesign(t.State.Pending):
		return "Choose “Approve and build” to go ahead, or say what to change in the design."
	case len(t.State.Versions) == 0:
		return "Describe a one-page site, with its name and what it should show, and I will propose a design."
	case hosted && len(t.State.Behind()) == 0:
		return "Tell me what to change, or say “undo”, “roll back” or “take it offline”."
	}
	return "Tell me what to change, or say “publish” when you are happy with it."
}

// GiveResult pays what a client's output schema is owed, in either kind of session.
func GiveResult(ctx context.Context, in *turn.Turn, targets publish.Targets) error {
	if in.Input.OutputSchema == nil {
		return nil
	}
	facts := talker{in, targets}.facts()
	if in.Proposal != nil {
		facts = append(facts, "This design was just proposed, and awaits approval:\n"+describeDesign(in.Proposal.Brief))
	}
	return in.Say.GiveResult(ctx, facts)
}

func aboutDesign(question *session.Question) bool {
	return question != nil && (question.Kind == session.QuestionDesign || question.Kind == session.QuestionRevision)
}

func situation(state *session.State) spec.Situation {
	hasApp := len(state.Versions) > 0
	// A design that was stopped can still be revised while there is nothing else to edit.
	now := spec.Situation{HasApp: hasApp, AwaitingApproval: state.Proposal != nil && (aboutDesign(state.Pending) || !hasApp)}
	if head, _ := state.Head(); head.Number != seen(state).Number {
		now.Unfinished = unfinished(state, head)
	}
	if now.Unfinished == "" && len(state.Stranded.Pictures) > 0 {
		now.Unfinished = session.Title(state.Stranded.Request)
	}
	return now
}
