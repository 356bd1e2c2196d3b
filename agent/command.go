package agent

import (
	"context"
	"net/http"

	"github.com/eveable/eveable/internal/session"
)

// checkCommand refuses a command before it is queued.
func checkCommand(state *session.State, command session.Command) (err error) {
	switch command.Name {
	case session.CommandRestore:
		_, err = versionOf(state, command.Version)
	case session.CommandRecheck, session.CommandPublish:
		_, err = versionOf(state, len(state.Versions))
	default:
		err = Refuse(http.StatusBadRequest, "there is no command %q", command.Name)
	}
	return err
}

func (t *turn) command(ctx context.Context, command session.Command) error {
	switch command.Name {
	case session.CommandRestore:
		return t.restore(ctx, command.Version)
	case session.CommandRecheck:
		return t.release(ctx, change{})
	}
	return t.offerToPublish(ctx)
}
