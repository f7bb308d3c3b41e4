"""The examples, with the official SDKs, against a server on loopback."""

import asyncio
import json
import queue
import socketserver
import subprocess
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler
from pathlib import Path

from inspector.core import discovery
from tests.native.conftest import output
from tests.native.provider import Provider
from tests.test_app import shows, until, watching

EXAMPLES = Path(__file__).parents[2] / "examples"
RUNS = {
    "anthropic": (["anthropic_agent.py"], "/v1/messages"),
    "openai-chat": (["openai_agent.py", "--chat"], "/v1/chat/completions"),
    "openai-responses": (["openai_agent.py"], "/v1/responses"),
}


@contextmanager
def serving(route, requests, responses):
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            assert self.path == route
            requests.put(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            data = json.dumps(responses.get(timeout=60)).encode()
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(data)))
            self.end_headers()
            self.wfile.write(data)

        def log_message(self, *_):
            pass

    with socketserver.TCPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_address[1]}"
        finally:
            responses.put({})
            server.shutdown()


async def test_an_eviction_in_the_app_reaches_the_agents_next_request(api, project, home):
    (project / "notes.txt").write_text(output("notes"))
    (project / ".env").write_text("TOKEN=made-up")
    (script, *flags), route = RUNS[api]
    requests, responses, provider = queue.Queue(), queue.Queue(), Provider(api)

    async def next_request():
        return await asyncio.to_thread(requests.get, timeout=60)

    with serving(route, requests, responses) as url:
        environment = {"HOME": str(home), "ANTHROPIC_BASE_URL": url, "OPENAI_BASE_URL": f"{url}/v1"}
        environment |= {"ANTHROPIC_API_KEY": "dummy", "OPENAI_API_KEY": "dummy"}
        command = [sys.executable, "-B", EXAMPLES / script, *flags, "What is in the notes?"]
        agent = subprocess.Popen(command, cwd=project, env=environment, stdout=subprocess.PIPE)
        try:
            reading = [("read_file", {"path": "notes.txt"})]
            responses.put(provider.respond(await next_request(), "Reading.", reading, "Hm."))
            body = await next_request()
            assert "notes step 70" in json.dumps(body)
            async with watching(discovery.newest_in(project)) as pilot:
                await pilot.press("e")
                await shows(pilot, "1 change")
                await pilot.press("a")
                await shows(pilot, "⏎ apply")
                await pilot.press("enter")
                await shows(pilot, "The plan is applied")
                await pilot.press("enter")
                calls = [("grep", {"pattern": "step 149"}), ("read_file", {"path": ".env"})]
                responses.put(provider.respond(body, "", calls, "Hm."))
                body = await next_request()
                sent = json.dumps(body)
                assert "notes step 70" not in sent and "Evicted to save" in sent
                assert "notes.txt:150:" in sent and "made-up" not in sent

                def preview():
                    view = getattr(pilot.app.screen, "view", None)
                    return (
                        view
                        and not view.outcome
                        and view.snapshot.context.conversation.next_request().body
                    )

                await until(pilot, lambda: preview() == body)
            responses.put(provider.respond(body, "Only steps."))
            assert (agent.communicate(timeout=60)[0], agent.returncode) == (b"Only steps.\n", 0)
        finally:
            agent.kill()
