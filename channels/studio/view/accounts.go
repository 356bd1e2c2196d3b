package view

import (
	"fmt"
	"slices"

	"github.com/eveable/eveable/channels/web"
	"github.com/eveable/eveable/internal/account"
	"github.com/eveable/eveable/internal/config"
	"github.com/eveable/eveable/internal/store"
)

const (
	minPassword = account.MinPasswordLength
	dateFormat  = "2 Jan 2006"
)

// Account is what a user's own page shows.
type Account struct {
	User        web.User
	Credentials []store.Credential
	// Current is the id of this browser's login.
	Current string
	Today   store.DailyUsage
	Limits  config.UserLimits
	SignIns account.SignIns
	// Provider names the single sign-on, if there is one.
	Provider string
}

func (a Account) ofKind(kind string) []store.Credential {
	return slices.DeleteFunc(slices.Clone(a.Credentials), func(held store.Credential) bool { return held.Kind != kind })
}

func roleChange(user store.User) string { return fmt.Sprintf(`{"admin":%t}`, !user.Admin) }

func (a Account) costToday() string {
	switch {
	case a.Today.Cost == 0 && a.Today.Tokens > 0:
		return "None"
	case a.Today.Cost > 0 && a.Today.Cost < 0.01:
		return "Under $0.01"
	}
	return fmt.Sprintf("$%.2f", a.Today.Cost)
}
