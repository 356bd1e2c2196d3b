package publish

import (
	"github.com/eveable/eveable/internal/domains"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/tools/target"
)

const onlyHere = "only on the computer that runs Eveable"

// Audience says who can open what is published. local says that Eveable's own hosting has no public address.
func Audience(local bool) string {
	if local {
		return "Anyone who can reach its address can open it. For now, an address that Eveable hosts works " + onlyHere + "."
	}
	return "Anyone who has its address can open it."
}

// WhereItIs gives a published version's address, and says who can open it.
func WhereItIs(at target.Description, address string) string {
	switch {
	case at.Name == spec.TargetPreview: // It may be behind Vercel's login.
		return at.Title + ": " + address
	case at.Name == spec.TargetHosted && domains.OnlyHere(address):
		return "It opens at " + address + " but " + onlyHere + "."
	}
	return "Anyone can open it at " + address
}
