"""Answers a question about the current folder. Run `inspector` there to watch it and steer it.

pip install anthropic
ANTHROPIC_API_KEY=... python anthropic_agent.py "Where are prices rounded?"
"""

import sys

import anthropic
from project_tools import TOOLS, run

from inspector import ContextLog

client = anthropic.Anthropic()
log = ContextLog(
    "anthropic",
    "claude-sonnet-4-6",
    system="Answer questions about this project. Read the code before you say what it does.",
    tools=TOOLS,
)
log.add_user(" ".join(sys.argv[1:]) or "What does this project do?")
while True:
    reply = log.add_reply(client.messages.create(**log.next_request()))
    for call in reply.calls:
        log.add_result(call, run(call))
    if reply.is_final:
        break
print(reply.text)
