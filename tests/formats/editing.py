"""Edits as the installer makes them."""


def take_back(fmt, text, path, original):
    """Remove an entry, then each emptied parent that the original data did not have."""
    text = fmt.remove(text, path)
    while (path := path[:-1]) and lookup(original, path) is None:
        if lookup(fmt.parse(text), path) in ({}, []):
            text = fmt.remove(text, path)
    return text


def lookup(data, path):
    try:
        for key in path:
            data = data[key]
    except LookupError:
        return None
    return data


def assert_adds(fmt, before, edit, path, value, after):
    """The edit gives exactly this text, and taking it back gives exactly the text before."""
    assert getattr(fmt, edit)(before, path, value) == after
    if edit == "append":
        path = (*path, len(lookup(fmt.parse(after), path)) - 1)
    assert take_back(fmt, after, path, fmt.parse(before)) == before
