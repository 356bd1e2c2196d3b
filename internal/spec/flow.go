package spec

// Flow is a short browser script for one thing that a user does with an app.
// Each flow starts at "/" in a fresh browser profile, against scratch data.
type Flow struct {
	Name  string     `json:"name" jsonschema:"minLength=1"`
	Steps []FlowStep `json:"steps" jsonschema:"minItems=1,maxItems=30"`
}

// FlowStep is one action or expectation.
type FlowStep struct {
	Action string `json:"action" jsonschema:"enum=goto,enum=click,enum=fill,enum=select,enum=press,enum=reload,enum=expect_text,enum=expect_no_text"`
	Target string `json:"target,omitempty" jsonschema_description:"goto: a path. click, fill, select: the control's label or accessible name. expect_text, expect_no_text: visible text."`
	Value  string `json:"value,omitempty" jsonschema_description:"fill: the text. select: the option's label. press: a key such as Enter."`
}

// FlowResult says whether a flow was seen to work.
type FlowResult struct {
	Name         string `json:"name"`
	Passed       bool   `json:"passed"`
	Problem      string `json:"problem,omitempty"` // the step that failed, why, and what the page showed
	ScreenshotID string `json:"screenshotId,omitempty"`
}
