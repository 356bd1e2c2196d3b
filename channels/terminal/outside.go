package terminal

import (
	"fmt"
	"slices"
	"strings"

	"github.com/eveable/eveable/channels/api"
)

// Outside is a session's card as text, with the commands that answer it.
func Outside(sessionID string, card api.Outside) string {
	var lines, hints []string
	add := func(name, about string, states ...string) {
		states = slices.DeleteFunc(states, func(state string) bool { return state == "" })
		lines = append(lines, fmt.Sprintf("%s (%s)\n  %s", name, strings.Join(states, "; "), Line(about)))
	}
	hint := func(applies bool, what, flag string) {
		if applies {
			hints = append(hints, fmt.Sprintf("To %s: eveable outside %s %s", what, sessionID, flag))
		}
	}
	approval := map[bool]string{true: "approved", false: "not approved"}
	for _, host := range card.Hosts {
		add(host.Host, host.About, approval[host.Approved], only(slices.Contains(card.Preview.Hosts, host.Host), "the preview reaches it"))
	}
	for _, value := range card.Values {
		add(value.Name, value.About+" "+value.Problem, strings.ToLower(value.State()), only(value.Feature == "", approval[value.Approved]),
			only(value.Reaches, "the app reaches its host"), only(slices.Contains(card.Preview.TestValues, value.Name), "has a test value"))
	}
	if card.Problem != "" {
		lines = append(lines, card.Problem)
	} else if len(lines) == 0 {
		return "The app needs no outside host and no value."
	}
	hint(len(card.Unapproved) > 0, "approve these for the published app", "--approve "+card.Revision)
	hint(len(card.Preview.Ungranted) > 0, "let the preview reach the hosts", "--approve-preview "+card.Revision)
	hint(card.Preview.UsesModel && !card.Preview.ModelAllowed, "let the preview use Eveable's model, at the project's cost", "--preview-ai")
	hint(card.Preview.UsesModel && card.Preview.ModelAllowed, "stop the preview from using Eveable's model", "--preview-ai=false")
	hints = append(hints, "Set values in the studio's Publishing tab, or with PUT /api/v1/sessions/"+sessionID+"/env/NAME.")
	return strings.Join(lines, "\n") + "\n\n" + strings.Join(hints, "\n")
}

func only(applies bool, text string) string {
	if applies {
		return text
	}
	return ""
}
