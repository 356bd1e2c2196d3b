package spec

// The two ways to build.
const (
	KindSite = "site" // one page, generated from a Site
	KindApp  = "app"  // written by code_writer
)

// Plan is the orchestrator's reading of a request.
type Plan struct {
	Name                 string   `json:"name" jsonschema:"minLength=1" jsonschema_description:"The business or product name exactly as given, else a short working title."`
	Kind                 string   `json:"kind" jsonschema:"enum=site,enum=app"`
	Objective            string   `json:"objective" jsonschema:"minLength=1"`
	UserLanguage         string   `json:"userLanguage" jsonschema_description:"BCP 47 tag of the language the user writes in."`
	RequestType          string   `json:"requestType" jsonschema:"enum=build,enum=edit,enum=analyze"`
	Brief                string   `json:"brief" jsonschema:"minLength=1"`
	Constraints          []string `json:"constraints"`
	RequiredCapabilities []string `json:"requiredCapabilities"`
	HandoffInstructions  string   `json:"handoffInstructions"`
}

// Brief is everything that the owner asked for and approved.
type Brief struct {
	Request string   `json:"request"`                 // the user's own words
	Notes   []string `json:"revisionNotes,omitempty"` // oldest first; a later note wins
	Plan    Plan     `json:"plan"`
	Design  *Design  `json:"design,omitempty"` // nil until design_research has answered
	// Requirements are what an app must be seen to do. A site has none.
	Requirements []Requirement `json:"requirements,omitempty"`
	// Edits are the owner's requests since the site was built, oldest first. They are already applied.
	Edits []string `json:"earlierEdits,omitempty"`
	// Material is the documents that the owner attached, oldest first.
	Material []Material `json:"material,omitempty"`
	// Brand is the team's brand kit as it was when the design was begun.
	Brand *Brand `json:"brand,omitempty"`
	// Instructions are the project's standing ones as they are now. Models are told them apart from the brief.
	Instructions string `json:"-"`
	// Draft is the built-in planner's page, until it is built.
	Draft *Draft `json:"draft,omitempty"`
	// SiteSoFar is the site that a redesign replaces. Its copy is to be kept.
	SiteSoFar *Site `json:"siteSoFar,omitempty"`
}
