"""The warm evaluator: a process that stays up between hooks. docs/architecture.md has the design."""
