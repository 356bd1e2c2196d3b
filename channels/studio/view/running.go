package view

import (
	"github.com/eveable/eveable/internal/appdb"
	"github.com/eveable/eveable/internal/dumps"
	"github.com/eveable/eveable/internal/spec"
)

// Running is what the Publishing tab shows of the app where it runs.
type Running struct {
	Health spec.Health
	// Databases are those that exist, and Owned the targets at which the app has accounts.
	Databases []appdb.Use
	Owned     []string
	Dumps     []dumps.Dump
}

var databaseNames = map[appdb.Use]string{appdb.Hosted: "The hosted app's data", appdb.Preview: "The preview's data"}

func healthStatus(health spec.Health) status {
	switch health.State {
	case spec.HealthLive:
		return status{"good", "Live"}
	case spec.HealthDown:
		return status{"bad", "Down"}
	}
	return status{"plain", "Not checked yet"}
}
