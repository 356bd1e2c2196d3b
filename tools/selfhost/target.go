package selfhost

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/eveable/eveable/internal/session"
	"github.com/eveable/eveable/internal/spec"
	"github.com/eveable/eveable/sandbox"
	"github.com/eveable/eveable/tools/target"
)

const (
	probeTimeout = 30 * time.Second
	// MaxShownLogBytes is how much of a server's log its owner is shown beside a refusal.
	MaxShownLogBytes = 2000
)

var hostOption = session.Option{
	ID: session.OptionHost, Label: "Publish now", Description: "Eveable hosts it, and keeps its data.", Style: "default",
}

// Target is this installation, as a place to publish to.
type Target struct {
	*Published
	// Origin is an app's address. One that has no name yet gets one made from the suggestion.
	Origin func(ctx context.Context, sessionID, suggestion string) (string, error)
}

// Describe implements target.Target.
func (Target) Describe() target.Description {
	return target.Description{
		Name: spec.TargetHosted, Title: "Hosted by Eveable", Agent: "hosting", Step: "host_app", Option: hostOption, Certain: true,
		Rollback: "Roll back to version %d? Visitors will see that version, and its data is kept.",
		Variants: []string{session.OptionHostWithData},
	}
}

// Options implements target.Chooser. An app's first time here is when it can take the preview's data along.
func (t Target) Options(ctx context.Context, sessionID string, files spec.Tree) ([]session.Option, string, error) {
	if !HasDatabase(files) {
		return []session.Option{hostOption}, "", nil
	}
	if hasData, err := t.hasData(ctx, sessionID); hasData || err != nil {
		return []session.Option{hostOption}, "", err
	}
	fresh := hostOption
	fresh.Description = "It starts with the app's own content, and no accounts."
	return []session.Option{fresh, {
		ID: session.OptionHostWithData, Label: "Publish with the preview's data", Style: "default",
		Description: "Its rows and accounts are copied, but no demo ones.",
	}}, "If Eveable hosts it, should the rows and accounts that you made in the preview go along?", nil
}

// Publish implements target.Target. It gives autofix no failure, since the log may quote the data of real visitors.
func (t Target) Publish(ctx context.Context, request target.Request) (spec.DeployResult, *spec.Failure, error) {
	origin, err := t.Origin(ctx, request.SessionID, cmp.Or(request.AppName, "app"))
	if err == nil {
		err = t.Provider.Prepare(ctx, sandbox.App, request.Progress)
	}
	if err != nil {
		return spec.DeployResult{}, nil, err
	}
	failure, err := t.switchTo(ctx, request)
	if err != nil {
		return spec.DeployResult{}, nil, err
	} else if failure != nil {
		_, notRunning := t.place(ctx, request.SessionID)
		return notHosted(*failure, notRunning == nil), nil, nil
	}
	// The version is serving, so that is recorded even if the turn has been cancelled.
	result := verify(context.WithoutCancel(ctx), request.Version, origin)
	result.DeploymentID = cmp.Or(request.Earlier.ID, fmt.Sprintf("hst_%.8x", sha256.Sum256([]byte(request.Key))))
	return result, nil, nil
}

func notHosted(failure spec.Failure, wasRunning bool) spec.DeployResult {
	result := spec.DeployResult{Status: spec.DeployFailed, Cause: spec.CauseRuntime, Message: failure.Summary, Notes: []string{}}
	if wasRunning {
		result.Message += " The version before it is still online."
	}
	if failure.Log != "" {
		result.Message += " Its log is among the details of that step."
		result.Notes = append(result.Notes, sandbox.EndOf(failure.Log, MaxShownLogBytes))
	}
	return result
}

// visitor reaches *.localhost as browsers do, and follows no redirect.
var visitor = &http.Transport{DisableKeepAlives: true, DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
	if host, port, _ := net.SplitHostPort(address); strings.HasSuffix(host, ".localhost") {
		address = net.JoinHostPort("localhost", port)
	}
	return new(net.Dialer).DialContext(ctx, network, address)
}}

// verify asks for the home page at the address that the owner will be given.
func verify(ctx context.Context, version int, address string) spec.DeployResult {
	result := spec.DeployResult{
		Status: spec.DeployFailed, Cause: spec.CauseProvider, DeploymentURL: address, Notes: []string{},
		Verify: spec.DeployVerify{Command: "GET " + address},
	}
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	var response *http.Response
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err == nil {
		response, err = visitor.RoundTrip(request)
	}
	if err == nil {
		_ = response.Body.Close()
		result.Verify.HTTPStatus = response.StatusCode
		if response.StatusCode >= http.StatusBadRequest {
			err = errors.New(response.Status)
		}
	}
	if err != nil {
		result.Message = fmt.Sprintf("Version %d is running, but this server could not open %s (%v). An admin should check that "+
			"the domain leads to this server.", version, address, err)
		return result
	}
	result.Status, result.Cause, result.Verify.OK = spec.DeployDeployed, "", true
	result.Message = fmt.Sprintf("Version %d is hosted at %s.", version, address)
	return result
}
