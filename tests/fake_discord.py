"""A loopback fake of Discord's Execute Webhook endpoint."""

import json
import threading
from collections import deque
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

TOKEN = "made-up_TOKEN-0123456789"
PATH = f"/api/webhooks/123456789012345678/{TOKEN}"
WEBHOOK_URL = f"https://discord.com{PATH}"

HANG, DROP = "hang", "drop"
UNKNOWN_WEBHOOK_RESPONSE = (404, {"message": "Unknown Webhook", "code": 10015}, {})
AUTOMOD_RESPONSE = (
    400,
    {"message": "Message was blocked by automatic moderation", "code": 200000},
    {},
)
BAD_GATEWAY_RESPONSE = (502, "<html>Bad gateway</html>", {})


def build_rate_limit_response(seconds, retry_after_header=None):
    body = {"message": "You are being rate limited.", "retry_after": seconds, "global": False}
    return 429, body, {"Retry-After": retry_after_header} if retry_after_header else {}


class WebhookHandler(BaseHTTPRequestHandler):
    def do_POST(self):
        server, url = self.server, urlsplit(self.path)
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        with server.changed:
            server.requests.append((url.path, parse_qs(url.query), body))
            response = server.queued_responses.popleft() if server.queued_responses else None
            server.user_agent = self.headers["User-Agent"]
            content_length = len(body["content"].strip().encode("utf-16-le")) // 2
            if response is None and any(word in body["content"] for word in server.blocked_words):
                response = AUTOMOD_RESPONSE
            elif response is None and not 0 < content_length <= 2000:
                response = 400, {"message": "Invalid Form Body", "code": 50035}, {}
            elif response is None:
                server.messages.append(body["content"])
                response = 200, {"id": "1"}, server.rate_limit_headers
            server.changed.notify_all()
        if response == HANG:
            server.released.wait()
        elif response != DROP:
            self.write_response(*response)

    def write_response(self, status, body, headers):
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(data)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *arguments):
        pass


class FakeDiscordServer(ThreadingHTTPServer):
    """Returns `queued_responses` first, then records accepted content in `messages`."""

    def __init__(self, port=0):
        super().__init__(("127.0.0.1", port), WebhookHandler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests, self.messages, self.queued_responses, self.rate_limit_headers = (
            [],
            [],
            deque(),
            {},
        )
        self.blocked_words, self.user_agent = [], None
        self.changed, self.released = threading.Condition(), threading.Event()
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    @property
    def text(self):
        return "\n".join(self.messages)

    def wait_for(self, condition):
        with self.changed:
            assert self.changed.wait_for(condition, 90), self.requests

    def __exit__(self, *exception_info):
        self.released.set()
        self.shutdown()
        self.server_close()
