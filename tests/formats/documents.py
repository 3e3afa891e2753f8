"""Random config files, in the many ways that people write them."""

import itertools
import json

STRINGS = ["", "a b", "é日", "// /* #", "]}, [x]", "'\"\\", "$x `y`\n"]
JSON_SCALARS = ["1.50", "-0", "1E3", "null", "true", r'"\u00e9\/"', *map(json.dumps, STRINGS)]
TOML_SCALARS = [
    *["0x1F", "1_000", "-inf", "true", "1979-05-27 07:32:00", r"'C:\x #'", *map(json.dumps, STRINGS)],
    *['"""\n[x]\n# a\\"""\n\n""""', "'''\n[[y]]\nk = 1'''''"],
]


class Writer:
    def __init__(self, rng):
        self.rng = rng
        self.numbers = itertools.count()

    def chance(self, probability):
        return self.rng.random() < probability

    def some(self, most):
        return range(self.rng.randint(0, most))

    def finish(self, text):
        text += self.rng.choice(["", "\n", "\n", "\n\n"])
        if self.chance(0.3):
            text = text.replace("\n", "\r\n")
        return ("\ufeff" if self.chance(0.2) else "") + text


class JsonWriter(Writer):
    def __init__(self, rng, comments):
        super().__init__(rng)
        self.comments = comments
        self.step = rng.choice([None, "  ", "    ", "\t"])
        self.space = rng.choice(["", " "])

    def document(self):
        return self.finish(self.brackets("{}", self.step and "", depth=3, least=1))

    def value(self, indent, depth):
        if depth and self.chance(0.6):
            return self.brackets(self.rng.choice(["{}", "[]"]), indent if self.chance(0.8) else None, depth)
        return self.rng.choice(JSON_SCALARS)

    def brackets(self, pair, indent, depth, least=0):
        count = self.rng.randint(least, 3)
        if not count:
            return pair[0] + self.rng.choice(["", "", " ", self.gap(None)]) + pair[1]
        inner = None if indent is None else indent + self.step
        keys = [f'"k{next(self.numbers)}":{self.space}' if pair == "{}" else "" for _ in range(count)]
        entries = [self.gap(inner) + key + self.value(inner, depth - 1) for key in keys]
        return pair[0] + ",".join(entries) + self.gap(indent) + pair[1]

    def gap(self, indent):
        comment = self.comments and self.chance(0.25)
        if indent is None:
            return ("/* ,} */" if comment else "") + self.space
        notes = [" // c", ' /* " */ ', "\n// [", " /* a\nb */"] if comment else ["", "", "", " ", "\n"]
        return self.rng.choice(notes) + "\n" + indent


class TomlWriter(Writer):
    def __init__(self, rng):
        super().__init__(rng)
        self.equals = rng.choice(["=", " = "])
        self.indent = rng.choice(["", "", "  "])

    def document(self):
        lines = [f"first{self.equals}1", *self.pairs("")] if self.chance(0.7) else ["# top"]
        # Shuffling whole groups puts tables out of order, and leaves each `[[item]]` above its children.
        groups = [group for _ in self.some(3) for group in self.tables()]
        self.rng.shuffle(groups)
        lines += itertools.chain(*groups)
        return self.finish("\n".join(lines))

    def tables(self):
        name = self.key()
        if self.chance(0.3):
            item = [f"[[{name}]]", f"[{name}.sub]", f"[[{name}.list]]"]
            return [self.sections(item[: self.rng.randint(1, 3)]) for _ in self.some(2)]
        children = [self.sections([f"[ {name} . {self.key()} ]"]) for _ in self.some(2)]
        return children + ([self.sections([f"[{name}]"], least=1)] if self.chance(0.5) else [])

    def sections(self, headers, least=0):
        lines = []
        for header in headers:
            lines += self.rng.choice([[], [""], ["", "# about"], ["", ""]])
            lines += [header + self.note(), *self.pairs(self.indent, least)]
        return lines

    def pairs(self, indent, least=0):
        return [indent + pair + self.note() for pair in self.members(depth=2, least=least)]

    def members(self, depth, least=0):
        shared = self.key() + "."
        keys = [self.rng.choice(["", "", shared]) + self.key() for _ in range(self.rng.randint(least, 3))]
        return [key + self.equals + self.value(depth) for key in keys]

    def key(self):
        return self.rng.choice(["k%d", "k%d", '"k.%d]"', "'k #%d'"]) % next(self.numbers)

    def note(self):
        return self.rng.choice(["", "", "", " ", " # it's [c]", "\n# c"])

    def value(self, depth):
        if not depth or self.chance(0.5):
            return self.rng.choice(TOML_SCALARS)
        if self.chance(0.5):
            padding = self.rng.choice(["", " "])
            return "{" + padding + ", ".join(self.members(depth - 1)) + padding + "}"
        spread = self.chance(0.5)
        items = [(self.note() + "\n  " if spread else "") + self.value(depth - 1) for _ in self.some(3)]
        comma = "," if items and self.chance(0.5) else ""
        return "[" + ",".join(items) + comma + (self.note() + "\n" if spread else "") + "]"


def random_document(rng, name):
    writer = TomlWriter(rng) if name == "toml" else JsonWriter(rng, comments=name == "jsonc")
    return writer.document()
