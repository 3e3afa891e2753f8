"""The plugin host's codec. It is a module of its own, since hooks load it and must not load the installer."""

from gatekit._hosts.claude import Claude


class OtterCodec(Claude):
    host = "otter"
    config_files = (".otter/hooks.json",)


CODEC = OtterCodec()
