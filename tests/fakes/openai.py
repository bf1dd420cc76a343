"""A scripted OpenAI-compatible server on loopback.

    with FakeOpenAI() as server:
        server.script("critic", Status(503), {"verdict": "accept"})  # by task name; the last reply repeats
        monkeypatch.setenv(...) for each of server.env

A reply is a dict (sent as JSON), a str (sent as it is), one of the classes below, or a function of the request.
"""

import json
import re
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Lock, Thread


@dataclass
class Says:
    content: object = ""
    finish_reason: str = "stop"
    refusal: str | None = None
    usage: object = True  # True counts characters over 4; or a pair (in, out), a whole dict, or None for none


@dataclass
class Status:
    status: int
    code: str | None = None
    headers: dict = field(default_factory=lambda: {"Retry-After": "0"})


@dataclass
class Raw:
    """A 200 with any body at all."""

    body: str


@dataclass
class Stall:
    """Never finishes: in silence, or sending a space now and then."""

    trickles: bool = False


@dataclass
class Request:
    text: str
    headers: dict
    path: str = ""

    def __post_init__(self):
        self.body = json.loads(self.text)
        self.model = self.body["model"]
        self.instructions, self.user = (message["content"] for message in self.body["messages"])

    @property
    def task(self):
        return self._shape["name"]

    @property
    def schema(self):
        return self._shape.get("schema") or self._shape["parameters"]

    @property
    def data(self):
        return json.loads(self.user)

    @property
    def _shape(self):
        if "tools" in self.body:
            return self.body["tools"][0]["function"]
        sent = self.body["response_format"].get("json_schema")
        return sent or json.loads(re.search(r'\{"name":.*', self.instructions)[0])


class FakeOpenAI:
    def __init__(self, default=None, delay=0):
        """`default` answers the tasks that have no script."""
        self.default, self.delay = default or Status(500), delay
        self.requests, self.other_paths, self.most_at_once = [], [], 0
        self.closing = Event()
        self.cap_field = "max_completion_tokens"  # the only one that it obeys
        self.path = "/v1/chat/completions"
        self._scripts, self._lock, self._at_once = {}, Lock(), 0
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.fake = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"

    @property
    def env(self):
        models = {"PARCELDESK_MODEL": "cheap", "PARCELDESK_CRITIC_MODEL": "strong"}
        return {"OPENAI_BASE_URL": self.url, "OPENAI_API_KEY": "test-key", **models}

    def script(self, task, *replies):
        self._scripts[task] = list(replies)

    def asked(self, task):
        return [request for request in self.requests if request.task == task]

    def __enter__(self):
        Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()

    def reply_to(self, request):
        with self._counted(request):
            reply = self._next(request.task)
            time.sleep(self.delay)
            reply = reply(request) if callable(reply) else reply
        reply = Says(reply) if isinstance(reply, dict | str) else reply
        return self._capped(reply, request) if isinstance(reply, Says) else reply

    def _capped(self, says, request):
        cap = request.body.get(self.cap_field)
        if cap is None or len(_text_of(says)) <= 4 * cap:
            return says
        return Says(_text_of(says)[: 4 * cap], "length")

    def _next(self, task):
        with self._lock:
            replies = self._scripts.get(task) or [self.default]
            return replies.pop(0) if len(replies) > 1 else replies[0]

    @contextmanager
    def _counted(self, request):
        with self._lock:
            self.requests.append(request)
            self._at_once += 1
            self.most_at_once = max(self.most_at_once, self._at_once)
        try:
            yield
        finally:
            with self._lock:
                self._at_once -= 1


class _Server(ThreadingHTTPServer):
    request_queue_size = 256


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):  # a client that timed out has hung up
            super().handle()

    def do_POST(self):
        fake, body = self.server.fake, self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.path.partition("?")[0] != fake.path:
            fake.other_paths.append(self.path)
            self._send(404 if self.path.endswith("completions") else 200, "{}")
            return
        request = Request(body.decode(), {name.lower(): value for name, value in self.headers.items()}, self.path)
        match fake.reply_to(request):
            case Says() as says:
                self._send(200, json.dumps(_completion(request, says)))
            case Status(status, code, headers):
                self._send(status, json.dumps({"error": {"message": "no", "type": code, "code": code}}), headers)
            case Raw(text):
                self._send(200, text)
            case Stall(trickles):
                self._stall(trickles)

    do_GET = do_POST  # noqa: N815

    def log_message(self, *_):
        pass

    def _send(self, status, text, headers=None):
        self._start(status, len(text.encode()), headers or {})
        self.wfile.write(text.encode())

    def _start(self, status, length, headers):
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", "Content-Length": length, **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()

    def _stall(self, trickles):
        self.close_connection = True
        if trickles:
            self._start(200, 1_000_000, {})
        while not self.server.fake.closing.wait(0.02):
            self.wfile.write(b" " if trickles else b"")


def _text_of(says):
    return says.content if isinstance(says.content, str) else json.dumps(says.content)


def _completion(request, says):
    text = _text_of(says)
    message = {"role": "assistant", "content": text, "refusal": says.refusal}
    if "tools" in request.body and text:
        call = {"id": "call_1", "type": "function", "function": {"name": request.task, "arguments": text}}
        message |= {"content": None, "tool_calls": [call]}
    choice = {"index": 0, "message": message, "finish_reason": says.finish_reason}
    completion = {"id": "chatcmpl-1", "object": "chat.completion", "created": 0, "model": request.model}
    if isinstance(says.usage, dict):
        completion["usage"] = says.usage
    elif says.usage:
        sent, got = (len(request.text) // 4, len(text) // 4) if says.usage is True else says.usage
        completion["usage"] = {"prompt_tokens": sent, "completion_tokens": got, "total_tokens": sent + got}
    return completion | {"choices": [choice]}
