package view

// themeColours are a palette's, by their names in the API.
var themeColours = []struct{ name, label string }{
	{"primary", "Main"}, {"secondary", "Second"}, {"accent", "Accent"}, {"background", "Page"}, {"foreground", "Text"}, {"muted", "Quiet"},
}
