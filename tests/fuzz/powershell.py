"""The PowerShell reader, against itself and the filter of words."""

import random

from gatekit._shell import ScanError, matches, scan
from gatekit._shell.pattern_text import parse_pattern, required_words
from gatekit._shell.powershell.cmdlets import equivalents_in
from gatekit._shell.powershell.lexer import SINGLE_QUOTES
from tests.powershell.lines import PRELUDE, generate

SEEDS = [line for seed in range(600) if len(line := generate(random.Random(seed)).removeprefix(PRELUDE)) < 80]
SEEDS += [
    "ri a -r -fo",
    "'a' | Out-File b",
    "ni a -Type Dir",
    "ren a b",
    "saps git 'a b'",
    "@{a=1}",
    "$a.b(1)",
]
TOKENS = [
    *("@'\n", "\n'@", '@"\n', '\n"@', "$(", "@(", "@{", "<#", "#>", "&&", "||", "2>&1", "`\n", "::", "$env:"),
    *(
        "if ($?) ",
        "else ",
        "foreach ($a in ",
        "try ",
        "catch ",
        "do ",
        "function ",
        "exit ",
        "throw ",
        "iex ",
    ),
    *("Set-Content ", "Remove-Item ", "Copy-Item ", "New-Item ", "sls ", "cd ", "pwsh -c ", "bash -c "),
    *(" -Path ", " -Value ", " -Name ", " -Recurse", " -WhatIf", "$null", "$LASTEXITCODE", "git commit"),
]
PATTERNS = [parse_pattern(text) for text in ("git commit", "rm -r", "Remove-Item", "tee", "mv")]


def scanned(line):
    try:
        return scan(line, is_powershell=True)
    except ScanError:
        return []


def check(line):
    if "\r" not in line:
        quoted = "".join(each * 2 if each in SINGLE_QUOTES else each for each in line)
        assert [each.forms for each in scanned(f"tool '{quoted}'")] == [[["tool", line]]], "quoting is lost"
    commands = scanned(line)[:20]
    text = line.translate(dict.fromkeys(map(ord, "'\"$\\")))
    text += " " + equivalents_in(line)
    for index, command in enumerate(commands):
        assert command.index == index
        assert all(command.may_follow(other) for other in commands if command.follows(other))
        for pattern in PATTERNS if "$" not in line and "\\" not in line else ():
            if matches(pattern, command, [], False):
                assert all(word in text for word in required_words(pattern)), "the word filter misses it"
