package spec

// Design is the direction that the owner approves before any code exists.
type Design struct {
	Summary                 string                  `json:"summary" jsonschema:"minLength=1"`
	ReferoMcpUsed           bool                    `json:"referoMcpUsed"`
	References              []Reference             `json:"references"`
	TargetAudience          string                  `json:"targetAudience"`
	VisualDirection         VisualDirection         `json:"visualDirection"`
	DesignSpec              DesignSpec              `json:"designSpec"`
	InformationArchitecture InformationArchitecture `json:"informationArchitecture"`
	ComponentGuidance       []ComponentGuidance     `json:"componentGuidance"`
	Risks                   []string                `json:"risks"`
	ApprovalPrompt          string                  `json:"approvalPrompt" jsonschema:"minLength=1" jsonschema_description:"One short question that asks the owner to approve this design."`
	FirstScreen             *FirstScreen            `json:"firstScreen,omitempty"`
	// Directions are the looks on offer until one is approved. DesignSpec is the chosen one.
	Directions []DesignSpec `json:"directions,omitempty" jsonschema:"-"`
}

// Reference is an existing design that informed ours.
type Reference struct {
	Title     string   `json:"title"`
	Source    string   `json:"source"`
	URL       string   `json:"url,omitempty"`
	Relevance string   `json:"relevance"`
	Patterns  []string `json:"patterns"`
}

// VisualDirection is the intended feel.
type VisualDirection struct {
	Mood      string `json:"mood"`
	Theme     string `json:"theme" jsonschema:"enum=light,enum=dark,enum=system"`
	Rationale string `json:"rationale"`
}

// DesignSpec holds the values that the build must honour.
type DesignSpec struct {
	Style      string     `json:"style" jsonschema_description:"The name of one of the listed themes. It fixes fonts, spacing and radius."`
	Palette    Palette    `json:"palette"`
	Typography Typography `json:"typography"`
	Look       Look       `json:"look,omitempty,omitzero" jsonschema_description:"Only if the owner asked for other fonts or corners than the theme has."`
	HeroLayout string     `json:"heroLayout,omitempty" jsonschema:"enum=split,enum=centered,enum=cover" jsonschema_description:"For a site: its first screen."`
	Shell      string     `json:"shell,omitempty" jsonschema:"enum=topbar,enum=sidebar,enum=editorial" jsonschema_description:"For an app: its frame."`
	ShellTone  string     `json:"shellTone,omitempty" jsonschema:"enum=plain,enum=brand,enum=dark" jsonschema_description:"For an app: its frame's colour."`
}

// Palette is six colours as #rrggbb.
type Palette struct {
	Primary    string `json:"primary" jsonschema:"pattern=^#[0-9a-fA-F]{6}$"`
	Secondary  string `json:"secondary" jsonschema:"pattern=^#[0-9a-fA-F]{6}$"`
	Accent     string `json:"accent" jsonschema:"pattern=^#[0-9a-fA-F]{6}$"`
	Background string `json:"background" jsonschema:"pattern=^#[0-9a-fA-F]{6}$"`
	Foreground string `json:"foreground" jsonschema:"pattern=^#[0-9a-fA-F]{6}$"`
	Muted      string `json:"muted" jsonschema:"pattern=^#[0-9a-fA-F]{6}$"`
}

// Typography names the font families of the chosen theme.
type Typography struct {
	Heading string `json:"heading"`
	Body    string `json:"body"`
}

// InformationArchitecture is the outline of pages and sections.
type InformationArchitecture struct {
	SiteMode          string           `json:"siteMode" jsonschema:"enum=single_page,enum=multi_page"`
	SiteModeRationale string           `json:"siteModeRationale"`
	Sitemap           []PlannedPage    `json:"sitemap"`
	Sections          []PlannedSection `json:"sections" jsonschema:"minItems=1"`
}

// PlannedPage is one entry of the sitemap.
type PlannedPage struct {
	Path    string `json:"path"`
	Title   string `json:"title"`
	Purpose string `json:"purpose"`
}

// PlannedSection is one part of the main page.
type PlannedSection struct {
	Name     string `json:"name"`
	Purpose  string `json:"purpose"`
	Priority string `json:"priority" jsonschema:"enum=low,enum=medium,enum=high"`
}

// ComponentGuidance is advice on one part of the interface.
type ComponentGuidance struct {
	Component string `json:"component"`
	Guidance  string `json:"guidance"`
}
