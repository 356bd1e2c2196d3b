package session

import (
	"strconv"
	"strings"

	"github.com/eveable/eveable/internal/spec"
)

// MaxTextBytes is the limit of a message's text, with its context.
const MaxTextBytes = 100_000

// Input is what one turn acts on.
type Input struct {
	ID           string         `json:"id"`
	Text         string         `json:"text,omitempty"`
	Attachments  []Attachment   `json:"attachments,omitempty"`
	Responses    []Response     `json:"responses,omitempty"`
	Command      *Command       `json:"command,omitempty"`
	Context      string         `json:"context,omitempty"` // for models only, such as the element the user clicked
	OutputSchema map[string]any `json:"outputSchema,omitempty"`
	// Withheld says that a secret was taken out of it.
	Withheld bool `json:"withheld,omitempty"`
}

// Words is all the free text of the input, whether it came as a message or in an answer.
func (in Input) Words() string {
	var words strings.Builder
	for _, response := range in.Responses {
		words.WriteString(response.Text + "\n")
	}
	return strings.TrimSpace(words.String() + in.Text)
}

// Attachment is an uploaded image. Its bytes are the session's blob ID.
type Attachment struct {
	ID        string `json:"id"`
	Name      string `json:"name"`
	MediaType string `json:"mediaType"`
}

// Response is a structured answer to a question.
type Response struct {
	RequestID string `json:"requestId"`
	OptionID  string `json:"optionId,omitempty"`
	Text      string `json:"text,omitempty"`
}

// The commands.
const (
	CommandRestore  = "restore"  // make Version the newest version again
	CommandRecheck  = "recheck"  // run every gate on the newest version, and deploy it as a preview
	CommandRepair   = "repair"   // go on repairing the newest version, or repair the error in Text
	CommandPublish  = "publish"  // ask where to publish the newest version, then do so
	CommandPromote  = "promote"  // ask, then make Deployment the production one
	CommandRollback = "rollback" // ask, then return production or hosting to Deployment
	CommandUnhost   = "unhost"   // ask, then take the hosted app offline
	CommandRetry    = "retry"    // go on with unfinished work, or else recheck a version that failed
	CommandSave     = "save"     // make a version of Edit, which a person made to Version
)

// Command is a request that needs no reading by a model.
type Command struct {
	Name       string `json:"name"`
	Version    int    `json:"version,omitempty"`
	Deployment string `json:"deployment,omitempty"`
	// Target says what a rollback without a Deployment takes one step back.
	Target string `json:"target,omitempty"`
	// Text is an error that the user ran into in the preview, with its log, or what a save changes.
	Text string `json:"text,omitempty"`
	// Edit is the blob that holds a save's changes.
	Edit string `json:"edit,omitempty"`
	// Plan is the user's edit of a proposed plan.
	Plan *spec.WorkPlan `json:"plan,omitempty"`
}

// What a question is about.
const (
	QuestionDesign   = "design"   // the proposal: approve, revise or stop
	QuestionRevision = "revision" // what to change, as free text
	QuestionBudget   = "budget"   // whether to spend more
	QuestionPublish  = "publish"  // whether and where to deploy
	QuestionData     = "data"     // whether a version may do to stored data what the question lists
)

// Option ids.
const (
	OptionApprove      = "approve"
	OptionRevise       = "revise"
	OptionStop         = "stop"
	OptionContinue     = "continue"
	OptionPreview      = "preview"
	OptionProduction   = "production"
	OptionHost         = "host"
	OptionHostWithData = "host_with_data" // the first time, with the preview's rows and accounts
	OptionUnhost       = "unhost"
	OptionAgree        = "agree"
)

// Question waits for the user.
type Question struct {
	ID            string   `json:"id"`
	Kind          string   `json:"kind"`
	Prompt        string   `json:"prompt"`
	Options       []Option `json:"options,omitempty"`
	AllowFreeform bool     `json:"allowFreeform,omitempty"`
	// Confirms is what a publish question would carry out.
	Confirms *Command `json:"confirms,omitempty"`
	// Project is the Vercel project that a publish question names.
	Project string `json:"project,omitempty"`
	// Covers is what OptionAgree agrees to.
	Covers []string `json:"covers,omitempty"`
}

// Guards reports whether only one of its options can answer the question, and never a request to try again.
func (q Question) Guards() bool { return q.Kind == QuestionPublish || q.Kind == QuestionData }

// Option is one choice.
type Option struct {
	ID          string `json:"id"`
	Label       string `json:"label"`
	Description string `json:"description,omitempty"`
	Style       string `json:"style,omitempty"` // primary, danger or default
}

// Match finds the option that text is an exact choice of: by id, then label, then number from 1, in any letter case.
func (q Question) Match(text string) (Option, bool) {
	text = strings.TrimSpace(text)
	for _, nameOf := range []func(int, Option) string{
		func(_ int, o Option) string { return o.ID },
		func(_ int, o Option) string { return o.Label },
		func(i int, _ Option) string { return strconv.Itoa(i + 1) },
	} {
		for i, option := range q.Options {
			if strings.EqualFold(text, nameOf(i, option)) {
				return option, true
			}
		}
	}
	return Option{}, false
}
