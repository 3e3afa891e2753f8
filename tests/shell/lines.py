"""Random, valid bash lines around `git commit`, `git push -f`, `pytest` and unrelated programs.

Each program gets a tag such as `n7` as an argument, which tells its runs apart. Text that only mentions a
command has the tag `mention`. Lines change folder only by `d` and `..`, write no file, and always end.
"""

import random
import shlex

PROGRAMS = ("git", "pytest", "lint", "build")
CALLS = (
    "git commit",
    "git commit -m 'a b'",
    "git -C d commit",
    "git -c a=b --no-pager commit",
    "git push -f",
    "git push origin -uf",
    "git push --force",
    "git status",
    "pytest",
    "pytest",
    "pytest -q",
)
UNRELATED_CALLS = ("lint", "lint --all", "build", "build 'x y'")
WRAPPERS = (
    "A=1",
    "A='x y' B[1]=2",
    "command",
    "env",
    "env -u X A=1",
    "env -C d",
    "nice -n 1",
    "nohup",
    "python3 -m",
    "sudo -u me",
    "time",
    "timeout -s KILL 60",
    "uv run --with x",
)
BUILTINS = (
    *("true", "false", ":", "A=1", "export A=1", "echo ok >/dev/null", "[[ a < b ]]", "[[ a =~ (b|#c) ]]"),
    *("((1 << 2))", "((0))", "cd d", "cd d/d", "cd ..", "exit", "exit 0", "exit 1", "exit $?"),
    *("set -e", "set +e", "set -o pipefail", "set +o pipefail", "set -eo pipefail"),
)
MENTIONS = (
    "echo 'git commit mention' >/dev/null",
    ': "a; git push -f mention"',
    ": \\; pytest mention",
    ": '$(git commit mention)' \"\\`pytest mention\\`\"",
    ": \"$(cat <<'END'\nit's (git commit mention\nEND\n)\"",
    "{ : # ; git commit mention\n}",
    "{ cat >/dev/null <<'END'\n$(git commit mention) it's\nEND\n}",
    "{ cat >/dev/null <<-END\n\tgit commit mention\\\nEND\n\tEND\n}",
)
# `@` is any list of commands, `%` any single command.
COMPOUNDS = (
    *("{ @; }", "{ @\n} 2>/dev/null", "( @ )", "( @ )", "{ time { @; }; }", "{ % & }", "{ ! %; }"),
    *("if @; then @; fi", "if @\nthen @\nelse @\nfi", "if %; then %; elif %; then %; fi"),
    *("for i in 1 2; do @; done", "for ((i = 0; i < 0; i++)) do @; done"),
    *("for i in 1 2; do % || continue; @; done", "for i in 1 2; do % && break; @; done"),
    *("while @; do @; break; done", "until @; do @; break; done"),
    *("case a in a) @;; b) @;; esac", "case a in (b | a) @;& c) @;;& *) @\nesac"),
    *("A=$( @ )", 'A="$( @\n)"', ': "$( @ )"', ": ${U:-$( @ )}", "A=${PWD:-$( @ )}", "A=(1 $( @ ))"),
    *(": $(( $( @ ) + 1 ))", "[[ -z $( @ ) ]]", ": <( @ )", ': "${U:-"$( @ )"}"'),
    *("{ pushd d >/dev/null; %; popd >/dev/null; }", "{ cd d; %; cd - >/dev/null; }"),
    *("{ % || exit 1; %; }", "{ set -e; @; @; }", "( set -o pipefail; % | % )"),
)
# `@` is a quoted list of commands.
SCRIPTS = (
    *("bash -c @", "sh -c @", "bash -ec @", "bash -o pipefail -c @", "bash -nc @", "env -C d bash -c @"),
    *("eval @", "eval @", "bash <<<@", "{ printf '%s\\n' @ | sh; }", "( trap @ EXIT; lint n0 )"),
    *("xargs -r sh -c @ </dev/null", "xargs sh -c @ <<<x", "find . -maxdepth 0 -exec sh -c @ \\;"),
)


def generate(rng: random.Random) -> str:
    prefix = rng.choice(("", "", "", "", "set -e; ", "set -o pipefail\n"))
    return prefix + _Writer(rng).commands(depth=rng.choice((0, 1, 1, 2, 2, 3)))


class _Writer:
    def __init__(self, rng):
        self.rng = rng
        self.count = 0
        # Bash 5.2 garbles compound commands that hold a here-document inside `$( )`.
        self.in_substitution = False
        self.calls = UNRELATED_CALLS if rng.random() < 0.2 else CALLS + UNRELATED_CALLS
        self.respelling = rng.choice((0, 0, 0.4))

    def tag(self):
        self.count += 1
        return f"n{self.count}"

    def commands(self, depth):
        text = self.pipeline(depth)
        for _ in range(self.rng.choice((0, 0, 1, 1, 2, 3) if depth < 2 else (0, 1))):
            text += self.rng.choice((" && ", " && ", "&&\n", " || ", "; ", "\n")) + self.pipeline(depth)
        return text

    def pipeline(self, depth):
        stages = [self.command(depth) for _ in range(self.rng.choice((1,) * 8 + (2, 3)))]
        # `time` is a keyword only at a pipeline's start.
        stages[1:] = [f"{{ {stage}; }}" if stage.startswith("time") else stage for stage in stages[1:]]
        return self.rng.choice(("",) * 14 + ("! ",)) + self.rng.choice((" | ", "|\n", " |& ")).join(stages)

    def command(self, depth):
        roll = self.rng.random()
        if depth and roll < 0.35:
            return self.compound(depth - 1)
        if depth and roll < 0.5:
            return self.script(depth - 1)
        if roll > 0.97 and not self.in_substitution:
            return self.rng.choice(MENTIONS)
        return self.rng.choice(BUILTINS) if roll > 0.8 else self.call()

    def compound(self, depth):
        fillers = {"@": self.commands, "%": self.command}
        template = self.rng.choice(COMPOUNDS)
        outside = self.in_substitution
        self.in_substitution |= "$(" in template or "<(" in template
        text = "".join(fillers[each](depth) if each in fillers else each for each in template)
        self.in_substitution = outside
        return text

    def script(self, depth):
        name, body = self.tag(), self.commands(depth)
        if self.in_substitution or self.rng.random() < 0.6:
            return self.rng.choice(SCRIPTS).replace("n0", name).replace("@", shlex.quote(body))
        escaped = body.replace("\\", "\\\\").replace("`", "\\`")
        return self.rng.choice(
            (
                f"{{ bash <<'E{name}'\n{body}\nE{name}\n}}",
                f"{{ cat <<\\E{name} | bash\n{body}\nE{name}\n}}",
                f"{{ : <<E{name}\nit's `{escaped}`\nE{name}\n}}",
                f"{{ f{name}() {{ {body}; }}; {self.call()}; f{name}; }}",
                f"{{ function f{name} {{ {body}; }}; f{name} && {self.call()}; }}",
                f"A=`{escaped}`",
                f": `{escaped}`",
            )
        )

    def call(self):
        words = [self.respell(word) for word in shlex.split(self.rng.choice(self.calls))]
        if self.rng.random() < 0.25:
            words.insert(0, self.rng.choice(WRAPPERS))
        elif self.rng.random() < 0.03:
            words.insert(0, "exec")
        words.append(self.tag())
        if self.rng.random() < 0.1:
            words.append(self.rng.choice(("2>&1", ">/dev/null", "&>/dev/null", "<<<x")))
        return self.rng.choice((" ",) * 20 + ("\t", " \\\n")).join(words)

    def respell(self, word):
        if " " in word or self.rng.random() >= self.respelling:
            return shlex.quote(word)
        cut = self.rng.randrange(len(word))
        head, tail = word[:cut], word[cut:]
        return self.rng.choice(
            (
                *(f"'{word}'", f'"{word}"', f"{head}''{tail}", f'{head}"{tail}"', f"{head}\\{tail}"),
                *(f"{head}$'{tail}'", f'{head}$"{tail}"', f"{head}\\\n{tail}"),
                f"{head}$'\\x{ord(tail[0]):x}'{tail[1:]}",
                f"{head}$'\\{ord(tail[0]):o}'{tail[1:]}",
            )
        )
