"""The warm evaluator: a process that stays up between hooks. docs/warm.md has the design."""
