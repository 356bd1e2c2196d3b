package spec

// Requirement is one thing that an app must do. One that changes is replaced, so an ID and its text belong together.
type Requirement struct {
	ID   string `json:"id"` // R1, R2 and so on
	Text string `json:"text"`
	// Assumed says that the owner did not ask for it, but any owner would expect it.
	Assumed bool `json:"assumed,omitempty"`
	// Stored says that it is about something that is kept, so its check must look again from a fresh browser.
	Stored bool `json:"stored,omitempty"`
}

// Rename is a change that the owner made to words on a page.
type Rename struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// What a browser saw of a requirement.
const (
	Works      = "works"
	Fails      = "fails"
	NotChecked = "not_checked"
)

// RequirementResult is the verdict on one requirement in one version.
type RequirementResult struct {
	Requirement
	Status string `json:"status" jsonschema:"enum=works,enum=fails,enum=not_checked"`
	// Reason says in plain words what went wrong, or why there is no verdict.
	Reason       string `json:"reason,omitempty"`
	ScreenshotID string `json:"screenshotId,omitempty"`
	// Confirmed says that the tester has seen the failure by hand too.
	Confirmed bool `json:"confirmed,omitempty"`
	// Evidence is for autofix and developers: the failed assertion, the page, and the server's log.
	Evidence string `json:"evidence,omitempty"`
}

// Working counts the results that work.
func Working(results []RequirementResult) (count int) {
	for _, result := range results {
		if result.Status == Works {
			count++
		}
	}
	return count
}
