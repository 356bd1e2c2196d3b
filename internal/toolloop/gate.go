package toolloop

import "context"

// OutsideCall is a call of a tool that lives outside Eveable, and may have effects there.
type OutsideCall struct {
	Server, Tool, Arguments string
	// AutoApproved says that the user need not be asked.
	AutoApproved bool
}

// Gate stands around every outside call. It decides whether run is called, and calls it at most once.
type Gate func(ctx context.Context, call OutsideCall, run func(context.Context) (Result, error)) (Result, error)
