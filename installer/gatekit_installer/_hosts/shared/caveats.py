"""Wording that several hosts share in `skips_config` and `caveats`."""

ONLY_IN_ROOT = "it reads a project's hooks only when started in the project's root"
OUTSIDE_GIT = f"outside git, {ONLY_IN_ROOT}"
JUDGED_TOGETHER = "calls in one reply are all judged first, so a commit can slip past an edit"
NO_HEADLESS_END = "a headless run fires no session-end event"
