"""What git makes of a commit's message."""


def cleaned(message: str, *, strips_comments: bool) -> str:
    """Drop the white space at the ends of lines, and all blank lines but one between paragraphs."""
    kept: list[str] = []
    for line in message.split("\n"):
        line = line.rstrip(" \t\r")
        if (line or (kept and kept[-1])) and not (strips_comments and line.startswith("#")):
            kept.append(line)
    return "\n".join(kept).rstrip("\n")


def subject_of(message: str) -> str:
    return " ".join(message.partition("\n\n")[0].strip(" \t\r\n").split("\n"))


def with_trailers(message: str, trailers: list[str]) -> str:
    """Add lines such as `Signed-off-by: NAME`, to the last paragraph if that holds others of their kind."""
    lines = message.split("\n")
    end = len(lines)
    while end > 1 and lines[end - 1][:1] in ("", "#"):  # They go ahead of comments at the end.
        end -= 1
    message = "\n".join(lines[:end])
    for trailer in trailers:
        key, value = _split_trailer(trailer)
        _, gap, last_paragraph = message.rpartition("\n\n")
        if message.rpartition("\n")[2] != f"{key}: {value}":
            has_block = gap and all(map(_is_trailer, last_paragraph.split("\n")))
            message += ("\n" if has_block else "\n\n") + f"{key}: {value}"
    return "\n".join([message, *lines[end:]])


def _split_trailer(trailer: str) -> tuple[str, str]:
    key = trailer.partition(":")[0].partition("=")[0]
    return key.strip(), trailer[len(key) + 1 :].strip()


def _is_trailer(line: str) -> bool:
    key, colon, _ = line.partition(":")
    return bool(colon) and key.rstrip().replace("-", "").isalnum()
