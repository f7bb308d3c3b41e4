"""How each client is pointed at the mock, and asked one thing without a terminal."""

import json
from dataclasses import dataclass, field
from pathlib import Path

KEY = "dummy"
MODEL = "claude-opus-4-5"


@dataclass
class Launcher:
    program: str
    executable: str  # a pattern under its npm prefix's node_modules
    before: tuple[str, ...]  # the arguments around those that resume a session
    after: tuple[str, ...] = ()
    environment: dict[str, str] = field(default_factory=dict)
    files: dict[str, object] = field(default_factory=dict)  # in the home folder

    def install(self, prefix: Path, home: Path):
        executable = min((prefix / "node_modules").glob(self.executable), key=lambda p: len(str(p)))
        (home / "bin").mkdir()
        (home / "bin" / self.program).symlink_to(executable)
        for name, content in self.files.items():
            (home / name).parent.mkdir(parents=True, exist_ok=True)
            (home / name).write_text(content if isinstance(content, str) else json.dumps(content))


def claude_code(url):
    quiet = ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "DISABLE_AUTOUPDATER", "DISABLE_TELEMETRY")
    return Launcher(
        "claude",
        "@anthropic-ai/claude-code-linux-*/claude",
        ("--allowedTools", "Bash", "--model", MODEL),
        ("-p",),
        {"ANTHROPIC_API_KEY": KEY, "ANTHROPIC_BASE_URL": url} | dict.fromkeys(quiet, "1"),
    )


def codex(url):
    settings = f"""
        model = "gpt-5.5"
        model_provider = "loopback"
        approval_policy = "never"
        sandbox_mode = "danger-full-access"
        analytics.enabled = false
        features = {{ plugins = false, apps = false }}
        model_providers.loopback = {{ name = "loopback", base_url = "{url}/v1", env_key = "KEY" }}
    """
    arguments = "exec", "--skip-git-repo-check"
    return Launcher(
        "codex", ".bin/codex", arguments, (), {"KEY": KEY}, {".codex/config.toml": settings}
    )


def pi(url):
    files = {".pi/agent/models.json": {"providers": {"anthropic": {"baseUrl": url, "apiKey": KEY}}}}
    arguments = "--provider", "anthropic", "--model", MODEL
    return Launcher("pi", ".bin/pi", arguments, ("-p",), {"PI_OFFLINE": "1"}, files)


def gemini_cli(url):
    settings = {
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "privacy": {"usageStatisticsEnabled": False},
        "tools": {"useRipgrep": False},
    }
    environment = {"GEMINI_API_KEY": KEY, "GOOGLE_GEMINI_BASE_URL": url}
    environment |= {"GEMINI_CLI_TRUST_WORKSPACE": "true", "METADATA_SERVER_DETECTION": "none"}
    arguments, files = ("--yolo", "-m", "gemini-2.5-pro"), {".gemini/settings.json": settings}
    return Launcher("gemini", ".bin/gemini", arguments, ("-p",), environment, files)


def opencode(url):
    settings = {
        "model": f"anthropic/{MODEL}",
        "permission": "allow",
        "provider": {"anthropic": {"options": {"apiKey": KEY, "baseURL": f"{url}/v1"}}},
    }
    unwanted = ("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD")
    environment = {f"OPENCODE_DISABLE_{name}": "true" for name in unwanted}
    environment |= {"npm_config_offline": "true", "AWS_EC2_METADATA_DISABLED": "true"}
    files = {".config/opencode/opencode.json": settings}
    return Launcher("opencode", "opencode-linux-*/bin/opencode", ("run",), (), environment, files)


LAUNCHERS = {
    "claude-code": claude_code,
    "codex": codex,
    "pi": pi,
    "gemini-cli": gemini_cli,
    "opencode": opencode,
}
