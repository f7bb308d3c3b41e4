"""A model API on loopback. It asks for the shell commands that it is given, and then says so."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count

from inspector.core.wire.shapes import shape_of

SHELLS = {
    "Bash": lambda line: {"command": line},
    "bash": lambda line: {"command": line, "description": "Prints a log"},
    "run_shell_command": lambda line: {"command": line},
    "exec_command": lambda line: {"cmd": line, "login": False},
}
DONE = "The logs are printed."


def anthropic(name, call, tokens):
    block = (
        {"type": "tool_use", "id": f"toolu_{name}", "name": call[0], "input": {}} if call else {}
    )
    delta = call and {"type": "input_json_delta", "partial_json": json.dumps(call[1])}
    message = {"id": f"msg_{name}", "type": "message", "role": "assistant", "content": []}
    message |= {"model": "claude-opus-4-5", "usage": {"input_tokens": tokens, "output_tokens": 1}}
    text, words = {"type": "text", "text": ""}, {"type": "text_delta", "text": DONE}
    end = {"stop_reason": "tool_use" if call else "end_turn"}
    return [
        {"type": "message_start", "message": message},
        {"type": "content_block_start", "index": 0, "content_block": block or text},
        {"type": "content_block_delta", "index": 0, "delta": delta or words},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": end, "usage": {"output_tokens": 30}},
        {"type": "message_stop"},
    ]


def responses(name, call, tokens):
    item = {"type": "message", "role": "assistant"}
    item["content"] = [{"type": "output_text", "text": DONE}]
    if call:
        item = {"type": "function_call", "call_id": f"call_{name}", "name": call[0]}
        item["arguments"] = json.dumps(call[1])
    usage = {"input_tokens": tokens, "output_tokens": 30, "total_tokens": tokens + 30}
    return [
        {"type": "response.created", "response": {"id": f"resp_{name}"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": f"resp_{name}", "usage": usage}},
    ]


def gemini(name, call, tokens):
    part = {"functionCall": {"name": call[0], "args": call[1]}} if call else {"text": DONE}
    usage = {"promptTokenCount": tokens, "candidatesTokenCount": 30, "totalTokenCount": tokens + 30}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    return [{"candidates": [candidate], "usageMetadata": usage}]


ENDPOINTS = {"/messages": anthropic, "/responses": responses, ":streamGenerateContent": gemini}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        raw, path = self.rfile.read(int(self.headers["Content-Length"])), self.path.split("?")[0]
        stream = next((f for end, f in ENDPOINTS.items() if path.endswith(end)), None)
        if stream is None:
            self.send_error(404)
            return
        events = stream(
            next(self.server.names), self.server.call_for(json.loads(raw)), len(raw) // 4
        )
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in events:
            kind = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{kind}data: {json.dumps(event)}\n\n".encode())

    def log_message(self, *_):
        pass


class Mock(ThreadingHTTPServer):
    def __init__(self, commands):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url, self.names = f"http://127.0.0.1:{self.server_port}", count(1)
        self.commands, self.requests = list(commands), []
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def call_for(self, body):
        """A request without a shell is the client's own, such as one for a title."""
        names = (tool.name for tool in shape_of(body).read_tools(body))
        if shell := next((name for name in names if name in SHELLS), None):
            self.requests.append(body)
        return (shell, SHELLS[shell](self.commands.pop(0))) if shell and self.commands else None
