#!/usr/bin/env bash
# Has the newest release of each agent resume forks, where loopback is the only network.
# An agent that is already in $CLIENTS/NAME, as an npm prefix, is used as it is.
# Needs Linux, unshare, ip, npm and Node 26. Arguments go to pytest.
set -euo pipefail
cd "$(dirname "$0")/.."
clients=$(realpath -m "${CLIENTS:-.clients}")

while read -r name package; do
  [ -d "$clients/$name/node_modules" ] ||
    npm install --prefix "$clients/$name" --ignore-scripts --no-audit --no-fund "$package"
done <<LIST
claude-code @anthropic-ai/claude-code
codex @openai/codex
pi @earendil-works/pi-coding-agent
gemini-cli @google/gemini-cli
opencode opencode-ai
LIST

exec unshare --map-root-user --net --pid --fork --kill-child --mount-proc \
  env -i PATH="$(dirname "$(command -v node)"):/usr/bin:/bin:/usr/sbin:/sbin" CLIENTS="$clients" \
  sh -c 'ip link set lo up && exec .venv/bin/pytest tests/real_clients "$@"' sh "$@"
