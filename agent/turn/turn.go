// Package turn is what every pipeline works with: one attempt at one input, with its steps, its question, its budget
// and its replies.
package turn

import (
	"context"
	"log/slog"
	"slices"

	"github.com/google/uuid"
	"go.opentelemetry.io/otel/trace"

	"github.com/eveable/eveable/agent/journal"
	"github.com/eveable/eveable/internal/config"
	"github.com/eveable/eveable/internal/fair"
	"github.com/eveable/eveable/internal/instructions"
	"github.com/eveable/eveable/internal/markdown"
	"github.com/eveable/eveable/internal/model"
	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/internal/store"
	"github.com/eveable/eveable/tools/appenv"
)

const (
	recentExchanges  = 12
	maxExchangeBytes = 3000
)

// Links are the addresses at which the channels serve a session.
type Links interface {
	Preview(store.Session) string
	Export(store.Session) string
	// Studio is the origin of the studio.
	Studio() string
	// Hosted is the only source of a hosted app's primary origin. An app with no name gets one made from the suggestion,
	// or if that is empty, the error is store.ErrNotFound. It reads the store.
	Hosted(ctx context.Context, sessionID, suggestion string) (origin string, err error)
}

// Services are what all of a node's turns share.
type Services struct {
	Store *store.Store
	// Settings is read at the start of each turn, so that a change applies to the next.
	Settings   func() config.Config
	Links      Links
	Env        appenv.Keeper
	Slots      *fair.Queue // for work that needs the processors
	Errands    *fair.Queue // for a writer's short looks at its draft, which would wait minutes behind others' checks
	Toolchains *Toolchains
	Logger     *slog.Logger
	Traces     trace.TracerProvider
	// Models gives the caller for some settings.
	Models func(config.Model) model.Caller
}

// Turn is one attempt at one input.
type Turn struct {
	*journal.Journal
	Services
	Session  store.Session
	Config   config.Config
	Versions *Versions
	Uploads  *Uploads
	Say      Voice
	// Instructions are the project's standing ones.
	Instructions string

	// The question is recorded with the turn's end, and the proposal with it, so that no answer meets an unseen design.
	Question *session.Asked
	Proposal *session.DesignProposed

	// withheld says that a secret was taken out of the input that began this turn.
	withheld bool
}

// Open takes up a session's running turn.
func Open(ctx context.Context, services Services, of store.Session, attempt int64) (*Turn, error) {
	past, err := journal.Open(ctx, services.Store.Sessions(), of.ID, attempt)
	if err != nil {
		return nil, err
	}
	t := &Turn{Journal: past, Services: services, Session: of, Config: services.Settings()}
	t.Versions, t.Uploads, t.Say = &Versions{turn: t, trees: map[string]spec.Tree{}}, &Uploads{turn: t}, Voice{t}
	t.Instructions, err = instructions.Of(ctx, services.Store, of.ID)
	if err != nil {
		return nil, err
	}
	return t, Readdress(ctx, t.Links, of.ID, t.State.Deployments)
}

// HasModel is false if the offline stand-in does the planning.
func (t *Turn) HasModel() bool { return t.Config.Model.Configured() }

// Ask has the turn end with a question.
func (t *Turn) Ask(text string, question session.Question) {
	if question.ID == "" {
		question.ID = "ask_" + uuid.NewString()
	}
	t.Question = &session.Asked{Text: text, Question: question}
}

// AskAgain repeats the pending question, which some clients forget once they have sent something else.
func (t *Turn) AskAgain() {
	if t.State.Pending != nil {
		t.Ask("", *t.State.Pending)
	}
}

// IgnoreStale answers an input whose Choice is stale.
func (t *Turn) IgnoreStale(ctx context.Context) error {
	t.AskAgain()
	return t.Say.Tell(ctx, "That does not answer an open question, so nothing was done.")
}

// Recent is the end of the conversation before this turn's message.
func (t *Turn) Recent() []spec.Exchange {
	earlier := t.State.History
	if last := len(earlier) - 1; earlier[last].From == "user" {
		earlier = earlier[:last]
	}
	recent := slices.Clone(earlier[max(0, len(earlier)-recentExchanges):])
	for i := range recent {
		recent[i].Text = markdown.Clip(recent[i].Text, maxExchangeBytes)
	}
	return slices.DeleteFunc(recent, func(exchange spec.Exchange) bool { return exchange.Text == "" })
}

// Request is the user's words with the client's context, for a model.
func (t *Turn) Request() string {
	request := t.Input.Words()
	if t.HasModel() && t.Input.Context != "" {
		request += "\n\nContext from the user's screen:\n" + t.Input.Context
	}
	if t.HasModel() && t.Input.Withheld {
		request += "\n\n" + aboutTheMark
	}
	return request
}

// Redact is for text that must be recorded even if the database cannot be read.
func (t *Turn) Redact(ctx context.Context, text string) string {
	redact, err := t.Env.Of(t.Session.ID).Redactor(context.WithoutCancel(ctx))
	if err != nil {
		return "the cause is withheld, since the app's values could not be read to keep them out of it"
	}
	return redact(text)
}
