"""Qwen Code, on the chat completions API."""

import os
import re
import sys
from collections.abc import Iterable
from pathlib import Path

from gatekit_installer._editing.parsed import table
from gatekit_installer._scripted_model.chat import MODEL, ChatDriver
from gatekit_installer._scripted_model.confinement import (
    NO_SERVER,
    PROMPT,
    Confinement,
    Launch,
    refuse_if_set,
    settings_in,
)
from gatekit_installer._scripted_model.messages import ModelCall, ModelRequest

SYSTEM_VARIABLE, DEFAULTS_VARIABLE = "QWEN_CODE_SYSTEM_SETTINGS_PATH", "QWEN_CODE_SYSTEM_DEFAULTS_PATH"
SYSTEM_SETTINGS = Path("/etc/qwen-code/settings.json")
MAC_SETTINGS = Path("/Library/Application Support/QwenCode/settings.json")
OTHER_MODELS = ("fastModel", "advisorModel", "compactionModel", "visionModel", "modelFallbacks")
DEFERRED = re.compile(r'^- "([\w-]+)": "', re.MULTILINE)  # It lists these in a message.


class QwenDriver(ChatDriver):
    host = "qwen"
    hookless_variables = ("QWEN_CODE_SIMPLE", "QWEN_CODE_SAFE_MODE")

    def confine(self, launch: Launch) -> Confinement:
        moved = os.environ.get(SYSTEM_VARIABLE)
        system = Path(moved) if moved else MAC_SETTINGS if sys.platform == "darwin" else SYSTEM_SETTINGS
        managed = settings_in(system)
        refuse_if_set(system, [key for key in OTHER_MODELS if managed.get(key)])
        # Only system settings can clear the models for side requests, so use an extended copy of them.
        memory = {"enableManagedAutoMemory": False, "enableManagedAutoDream": False, "enableAutoSkill": False}
        overrides = managed | dict.fromkeys(OTHER_MODELS, "") | {"memory": table(managed, "memory") | memory}
        defaults = os.environ.get(DEFAULTS_VARIABLE) or str(system.with_name("system-defaults.json"))
        return Confinement(
            [
                # An entry in modelProviders beats these flags, so the model has a name that none can have.
                *("--auth-type", "openai", "--model", launch.session, "--proxy", launch.url),
                *("--openai-base-url", f"{launch.url}/v1", "--openai-api-key", "made-up"),
                *("--approval-mode", "default", "--allowed-tools", "run_shell_command(echo)"),
                *("--allowed-mcp-server-names", NO_SERVER, "--chat-recording=false", "--prompt", PROMPT),
            ],
            {
                SYSTEM_VARIABLE: launch.write("settings.json", overrides),
                DEFAULTS_VARIABLE: defaults,
                "QWEN_RUNTIME_DIR": str(launch.scratch),
                "QWEN_SANDBOX": "false",  # A container could not reach loopback.
            },
        )

    def environment(self, url: str) -> dict[str, str]:
        return {
            "OPENAI_BASE_URL": f"{url}/v1",
            "OPENAI_API_KEY": "made-up",
            "OPENAI_MODEL": MODEL,
            "QWEN_USAGE_STATISTICS_ENABLED": "false",
            "QWEN_CODE_NO_RELAUNCH": "1",
        }

    def shell(self, command: str) -> ModelCall:
        return ModelCall("run_shell_command", {"command": command, "is_background": False})

    def offered_tools(self, request: ModelRequest) -> Iterable[str]:
        listings = [message.text for message in request.history if "`tool_search`" in message.text]
        return [*super().offered_tools(request), *DEFERRED.findall("\n".join(listings))]
