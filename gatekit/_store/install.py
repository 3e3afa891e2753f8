"""An install, which is one policy in one host, and where its files are."""

from gatekit._store.receipts import copy_of, read_receipt
from gatekit._system import files
from gatekit._system.paths import git_root, spelled
from gatekit._text.paths import parent
from gatekit._text.terminal import quoted

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gatekit._model.policy import Receipt

FOLDER = ".gatekit"
SCOPES = ("project", "local", "user")


class Install:
    def __init__(self, name: str, host: str, scope: str, root: str, policy_file: str = "") -> None:
        self.name, self.host, self.scope, self.root, self.policy_file = name, host, scope, root, policy_file
        self.command = "gatekit"  # What hints tell the person to run.
        # What the shim was generated with. The digest is empty where there is no shim.
        self.digest = ""
        self.on_error = "deny"

    def file(self, ending: str) -> str:
        """Return the path of the shim (.sh), receipt (.json), instructions (.md) or policy's copy (.toml)."""
        own = f"{self.name}/{self.host}{'.local' if self.scope == 'local' else ''}{ending}"
        return f"{installs_folder(self.scope, self.root)}/{own}"

    def sessions_folder(self) -> str:
        return f"{files.state_home()}/sessions/{self.scope}.{self.name}"

    def uninstall_command(self) -> str:
        usual = ("", f"{self.root.rstrip('/')}/gatekit.toml")
        is_elsewhere = self.command == "gatekit" and self.scope != "user" and self.policy_file not in usual
        policy = f" --policy {quoted(self.policy_file)}" if is_elsewhere else ""
        return f"{self.command} uninstall{scope_flag(self.scope)}{policy}"

    def receipt(self) -> "Receipt | None":
        """Return the receipt or, if git has taken that away, this machine's copy."""
        file = self.file(".json")
        return read_receipt(file if files.stat(file) else copy_of(file))

    def is_taken_away(self) -> bool:
        """Whether its files are gone although nobody has uninstalled it."""
        return not files.stat(self.file(".json")) and bool(self.receipt())

    def follow_receipt(self) -> bool:
        """Take the policy's place and the command's name from the receipt, if there is one."""
        if not (receipt := self.receipt()):
            return False
        place = receipt["policy"]
        self.policy_file = place if place.startswith("/") else f"{self.root.rstrip('/')}/{place}"
        self.command = receipt.get("command", self.command)
        return True

    def neighbours(self) -> "list[Install]":
        """Return the other installs whose hooks this host may be running."""
        others = [Install(name, self.host, "user", self.root) for name in install_names("user", self.root)]
        root = self.root
        while root:
            names = install_names("project", root)
            others += [
                Install(name, self.host, scope, root) for name in names for scope in ("project", "local")
            ]
            root = parent(root)
        return [other for other in others if other.file("") != self.file("") and other.follow_receipt()]


def install_for_shim(arguments: list[str]) -> Install:
    """Return the install that a shim has described."""
    name, host, scope, root, policy_file, *baked = arguments
    if (stored := spelled(root)) != root:  # A shell keeps the case in which its folder was typed.
        if policy_file.startswith(f"{root}/"):
            policy_file = stored + policy_file.removeprefix(root)
        root = stored
    install = Install(name, host, scope, git_root(root) if scope == "user" else root or "/", policy_file)
    install.command, install.digest, install.on_error = baked
    return install


def install_names(scope: str, root: str) -> list[str]:
    """Return the names that have, or had, a folder of files here."""
    folder = installs_folder(scope, root)
    return sorted({*files.names_in(folder), *files.names_in(copy_of(folder))})


def installs_folder(scope: str, root: str) -> str:
    return f"{files.state_home()}/user" if scope == "user" else f"{root.rstrip('/')}/{FOLDER}"


def cache_folder(policy_file: str) -> str:
    """Return where a policy is cached. That mirrors its path, a name that a shim can build by itself."""
    return f"{files.state_home()}/policies{policy_file}"


def scope_flag(scope: str) -> str:
    """Return the --scope flag for the end of a hint's command. The default scope needs none."""
    return "" if scope == "project" else f" --scope {scope}"
