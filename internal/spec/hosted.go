package spec

// TargetHosted is the deployment that Eveable serves itself.
const TargetHosted = "hosted"
