package spec

// The kinds of message that the intent subagent tells apart.
const (
	IntentConversation = "conversation"
	IntentBuild        = "build"
	IntentEdit         = "edit"
	IntentAnalyze      = "analyze"
	IntentPublish      = "publish"
	IntentUndo         = "undo"
	IntentRollback     = "rollback"
	IntentUnpublish    = "unpublish"
	IntentUnsafe       = "unsafe"
)

// Intent is the verdict on one user message.
type Intent struct {
	Allowed  bool   `json:"allowed"`
	Intent   string `json:"intent" jsonschema:"enum=conversation,enum=build,enum=edit,enum=analyze,enum=publish,enum=undo,enum=rollback,enum=unpublish,enum=unsafe"`
	Severity string `json:"severity" jsonschema:"enum=low,enum=medium,enum=high,enum=critical"`
	Reason   string `json:"reason" jsonschema_description:"One sentence."`
	Language string `json:"language,omitempty" jsonschema_description:"BCP 47 tag of the language the user writes in."`
	Redesign bool   `json:"redesign,omitempty" jsonschema_description:"An edit that replaces the look or the structure as a whole."`
	// Continues keeps the change that Situation.Unfinished names.
	Continues bool   `json:"continues,omitempty" jsonschema_description:"An edit that mends or goes on with the unfinishedChange."`
	Version   int    `json:"version,omitempty" jsonschema_description:"The version that an undo or a rollback goes to, if the message names one."`
	LookUp    string `json:"lookUp,omitempty" jsonschema_description:"For a question about Eveable: English keywords to search its manual by."`
}

// TakesBack reports whether the message asks to go back, in the preview or for the public.
func (i Intent) TakesBack() bool {
	return i.Intent == IntentUndo || i.Intent == IntentRollback || i.Intent == IntentUnpublish
}

// Situation is where a session stands when a message arrives.
type Situation struct {
	AwaitingApproval bool `json:"awaitingDesignApproval"`
	HasApp           bool `json:"hasApp"`
	// Unfinished names a change that was stopped or failed before it reached the preview.
	Unfinished string `json:"unfinishedChange,omitempty"`
}

// Exchange is one earlier message of a session.
type Exchange struct {
	From string `json:"from"` // "user" or "eveable"
	Text string `json:"text"`
}
