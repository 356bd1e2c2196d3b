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
}

func (a Account) ofKind(kind string) []store.Credential {
	return slices.DeleteFunc(slices.Clone(a.Credentials), func(held store.Credential) bool { return held.Kind != kind })
}

func roleChange(user store.User) string { return fmt.Sprintf(`{"admin":%t}`, !user.Admin) }
