version: "2"

run:
  tests: true
  timeout: 15m

formatters:
  enable: [gofmt]

linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, misspell, nolintlint, rowserrcheck, unconvert, usestdlibvars]
  exclusions:
    generated: lax
    presets: [std-error-handling]
    paths: [node_modules]
    rules:
      - { path: agent/headline.go, linters: [misspell] } # it is not English
      - { path: _test\.go, linters: [bodyclose] } # helpers close at clean-up
  settings:
    depguard:
      # Imports point down: cmd, channels, agent, subagents, tools, sandbox, starter, internal.
      rules:
        below-channels:
          files: ["${base-path}/{agent,subagents,tools,sandbox,starter,internal}/**", "!$test"]
          deny: [{ pkg: github.com/eveable/eveable/channels, desc: imports point down }]
        below-agent:
          files: ["${base-path}/{subagents,tools,sandbox,starter,internal}/**", "!$test"]
          deny: [{ pkg: github.com/eveable/eveable/agent, desc: imports point down }]
        below-subagents:
          files: ["${base-path}/{tools,sandbox,starter,internal}/**", "!$test"]
          deny: [{ pkg: github.com/eveable/eveable/subagents, desc: imports point down }]
        below-tools:
          files: ["${base-path}/{sandbox,starter,internal}/**", "!$test"]
          deny: [{ pkg: github.com/eveable/eveable/tools, desc: imports point down }]
        below-sandbox:
          files: ["${base-path}/{starter,internal}/**", "!$test"]
          deny: [{ pkg: github.com/eveable/eveable/sandbox, desc: imports point down }]
        below-starter:
          files: ["${base-path}/internal/**", "!$test"]
          deny: [{ pkg: github.com/eveable/eveable/starter, desc: imports point down }]
        refero-only-for-design:
          files: ["${base-path}/subagents/**", "!${base-path}/subagents/designresearch/**"]
          deny: [{ pkg: github.com/eveable/eveable/tools/refero, desc: only design_research uses Refero }]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
