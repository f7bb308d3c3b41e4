"""Answers a question about the current folder. Run `inspector` there to watch it and steer it.

    pip install openai
    OPENAI_API_KEY=... python openai_agent.py "Where are prices rounded?"

It uses the Responses API, or Chat Completions if the first argument is --chat.
"""

import sys

import openai
from project_tools import TOOLS, run

from inspector import ContextLog

is_chat = sys.argv[1:2] == ["--chat"]
client = openai.OpenAI()
endpoint = client.chat.completions if is_chat else client.responses
log = ContextLog(
    "openai-chat" if is_chat else "openai-responses",
    "gpt-5",
    system="Answer questions about this project. Read the code before you say what it does.",
    tools=TOOLS,
)
log.add_user(" ".join(sys.argv[1 + is_chat :]) or "What does this project do?")
while True:
    reply = log.add_reply(endpoint.create(**log.next_request()))
    for call in reply.calls:
        log.add_result(call, run(call))
    if reply.is_final:
        break
print(reply.text)
