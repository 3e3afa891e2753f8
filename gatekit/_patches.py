"""The files that an `apply_patch` envelope names."""

_HEADERS = ("Add File:", "Update File:", "Delete File:", "Move to:")


def patch_paths(patch: str) -> list[str]:
    paths = []
    for line in patch.split("\n"):
        # Hosts trim header lines, so an indented header counts too.
        if "***" in line and (header := line.strip()).startswith("***"):
            header = header[3:].lstrip()
            if header.startswith(_HEADERS) and (path := header.partition(":")[2].strip()):
                paths.append(path)
    return paths
