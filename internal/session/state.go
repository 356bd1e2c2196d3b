package session

import (
	"slices"

	"github.com/eveable/eveable/internal/model"
	"github.com/eveable/eveable/internal/spec"
)

// State is where a session stands after some of its log.
type State struct {
	Summary
	// Next is the place in the log after the last entry that was applied.
	Next int
	Work Work
	Talk Talk

	Language    string
	History     []spec.Exchange
	Attachments []Attachment // since the preview last changed

	Queue   []Input // not yet started, oldest first
	Running *Input
	Turns   int
	Error   *Problem // of the last turn
	// Unfinished is nil unless there is such work, and nothing has changed since.
	Unfinished *Unfinished
	Stranded   Stranded

	// Pending waits for an answer. Settled is the last question that got one.
	Pending, Settled *Question
	Proposal         *DesignProposed
	// Agreed is what the work under way may do to stored data. It lasts no longer than the work that its answer began.
	Agreed []string

	Versions    []Version
	Preview     PreviewChanged // Version is 0 until one has passed
	Flows       FlowsChecked
	Review      *spec.SecurityReview
	Accepted    []FindingAccepted
	Deployments []Deployment
	InsForge    InsForgeGranted
	Spending    []Spend
	// Repo is nil unless the session works on a workspace.
	Repo *Repo

	verdicts  map[string]verdicts // by commit
	cancelled []string
	// unhosted says that hosting was stopped after its latest deployment.
	unhosted bool
	// early holds the queued inputs that were sent before the pending question was asked.
	early []string
	// answering is the question that the running turn took an answer to.
	answering *Question
	retries   retries
	clearing  bool
}

// Spend is what one role consumed in one turn.
type Spend struct {
	Turn  int         `json:"turn"`
	Role  model.Role  `json:"role"`
	Model string      `json:"model"`
	Calls int         `json:"calls"`
	Usage model.Usage `json:"usage"`
}

// Fold is the state after the entries.
func Fold(entries []Entry) *State {
	state := &State{}
	for _, entry := range entries {
		state.Apply(entry)
	}
	return state
}

// Apply moves the state past one entry.
func (s *State) Apply(entry Entry) {
	s.Next = entry.Seq + 1
	s.Summary.Apply(entry)
	s.Work.Apply(entry)
	s.applyToDialogue(entry)
	s.applyToRetries(entry)
	s.applyToTalk(entry)
	s.applyToApp(entry)
	s.applyToDetails(entry)
	s.applyToVerdicts(entry)
	s.applyToRepo(entry)
	s.applyToControls(entry)
}

func (s *State) applyToDialogue(entry Entry) {
	switch event := entry.Event.(type) {
	case InputQueued:
		s.Queue = append(s.Queue, event.Input)
		s.Queue[len(s.Queue)-1].Attachments = s.Talk.upload(event.Attachments)
	case CancelRequested:
		s.cancelled = append(s.cancelled, event.InputID)
	case TurnStarted:
		input := s.Queue[0]
		s.Running, s.Queue, s.Error = &input, s.Queue[1:], nil
		s.Turns++
		s.Attachments = append(s.Attachments, input.Attachments...)
		s.History = append(s.History, spec.Exchange{From: "user", Text: input.Words()})
	case TurnEnded:
		// After a failure the same answer may be given again. Paused work cannot be picked up twice.
		if event.Error != nil && s.answering != nil && !s.answering.Pauses() {
			s.Pending = s.answering
		}
		s.Running, s.answering, s.Error = nil, nil, event.Error
	case Said:
		s.remember(event.Text)
	case Asked:
		s.Pending, s.early = &event.Question, nil
		for _, input := range s.Queue {
			s.early = append(s.early, input.ID)
		}
		s.remember(event.Text + "\n\n" + event.Question.Prompt)
	case Answered:
		s.Settled, s.answering, s.Pending = s.Pending, nil, nil
		if event.OptionID != "" {
			s.answering = s.Settled
		}
		if event.OptionID == OptionAgree && s.Settled != nil {
			s.Agreed = s.Settled.Covers
		}
	case StepStarted:
		// Once the talk has moved on, an old option's label is a request like any other.
		if event.Name == "intent" && s.Pending == nil {
			s.Settled = nil
		}
	case LanguageSeen:
		s.Language = event.Language
	case ModelReplied:
		s.spend(event.Role, event.Reply.Model, event.Reply.Usage)
	case ModelFailed:
		s.spend(event.Role, event.Model, event.Usage)
	case PreviewModelUsed:
		s.spend(model.Preview, event.Model, event.Usage)
	}
}

func (s *State) applyToApp(entry Entry) {
	switch event := entry.Event.(type) {
	case DesignProposed:
		s.Proposal = &event
	case VersionSaved:
		event.At, event.Request = entry.At, s.retries.running.words
		if s.Running != nil {
			event.InputID = s.Running.ID
		}
		s.Versions = append(s.Versions, event.Version)
		s.Proposal, s.Pending, s.answering, s.Review = nil, nil, nil, nil
		s.Flows = FlowsChecked{}
	case VersionLabelled:
		s.Versions[event.Number-1].Label = event.Label
	case ChecksWritten:
		s.Versions[event.Version-1].Source.Checks = event.Commit
	case PreviewChanged:
		s.Preview, s.Attachments = event, nil
	case Concluded:
		if newest := len(s.Versions) - 1; newest >= 0 {
			s.Versions[newest].Outcome = event.Outcome
		}
	case FlowsChecked:
		s.Flows = event
	case Reviewed:
		s.Review = &event.Review
	case FindingAccepted:
		s.Accepted = append(s.Accepted, event)
	case Deployed:
		event.At = entry.At
		s.Deployments = append(s.Deployments, event.Deployment)
		s.unhosted = s.unhosted && event.Target != spec.TargetHosted
		s.answering = nil
	case HostingStopped:
		s.unhosted, s.answering = true, nil
	case InsForgeGranted:
		s.InsForge = event
	}
}

func (s *State) remember(reply string) {
	s.History = append(s.History, spec.Exchange{From: "eveable", Text: reply})
}

func (s *State) spend(role model.Role, name string, usage model.Usage) {
	turn := s.Turns - 1
	i := slices.IndexFunc(s.Spending, func(spend Spend) bool { return spend.Turn == turn && spend.Role == role })
	if i < 0 {
		i = len(s.Spending)
		s.Spending = append(s.Spending, Spend{Turn: turn, Role: role, Model: name})
	}
	s.Spending[i].Calls++
	s.Spending[i].Usage.Add(usage)
}

// PreviewUsage is what the preview has consumed since the latest turn began.
func (s *State) PreviewUsage() (usage model.Usage) {
	for _, spend := range s.Spending {
		if spend.Turn == s.Turns-1 && spend.Role == model.Preview {
			usage.Add(spend.Usage)
		}
	}
	return usage
}

// Usage is what the whole session consumed.
func (s *State) Usage() model.Usage {
	var total model.Usage
	for _, spend := range s.Spending {
		total.Add(spend.Usage)
	}
	return total
}

// Current is the input whose turn is running, or else the next to run.
func (s *State) Current() (Input, bool) {
	if s.Running != nil {
		return *s.Running, true
	}
	if len(s.Queue) > 0 {
		return s.Queue[0], true
	}
	return Input{}, false
}

// Cancelled reports whether the user asked for an input's turn to stop.
func (s *State) Cancelled(inputID string) bool { return slices.Contains(s.cancelled, inputID) }

// SentBeforeQuestion reports whether an input was on its way before the user could see the pending question.
func (s *State) SentBeforeQuestion(inputID string) bool { return slices.Contains(s.early, inputID) }

// Version finds a version by its number.
func (s *State) Version(number int) (Version, bool) {
	if number < 1 || number > len(s.Versions) {
		return Version{}, false
	}
	return s.Versions[number-1], true
}

// Head is the newest version.
func (s *State) Head() (Version, bool) { return s.Version(len(s.Versions)) }

// Live is the latest deployment to a target, unless it was taken offline.
func (s *State) Live(target string) (Deployment, bool) {
	if target == spec.TargetHosted && s.unhosted {
		return Deployment{}, false
	}
	return s.LastTo(target)
}

// Behind lists what the public gets that is not the newest version.
func (s *State) Behind() (older []Deployment) {
	for _, deployment := range s.Deployments {
		live, isLive := s.Live(deployment.Target)
		if isLive && live.Target != spec.TargetPreview && live.Version != len(s.Versions) && !slices.Contains(older, live) {
			older = append(older, live)
		}
	}
	return older
}

// LastTo is the latest deployment to a target, live or not.
func (s *State) LastTo(target string) (Deployment, bool) {
	for _, deployment := range slices.Backward(s.Deployments) {
		if deployment.Target == target {
			return deployment, true
		}
	}
	return Deployment{}, false
}
