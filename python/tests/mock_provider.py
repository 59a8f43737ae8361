"""A local stand-in for OpenAI and Anthropic. It calls one tool, and then answers."""

import json
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import Any

ANSWER = "That is done."


class MockProvider(HTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.requests: list[Any] = []
        self.call: tuple[str, dict[str, Any]] = ("", {})


class Handler(BaseHTTPRequestHandler):
    server: MockProvider

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self.server.requests.append(request)
        reply = {"/v1/chat/completions": completion, "/v1/messages": message}[self.path]
        call = self.server.call if len(request["messages"]) == 1 else None
        body = json.dumps({"id": "reply_1", "model": request["model"], **reply(call)}).encode()
        self.send_response(200)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


def completion(call: tuple[str, dict[str, Any]] | None) -> dict[str, Any]:
    reply: dict[str, Any] = {"role": "assistant", "content": None if call else ANSWER}
    if call:
        function = {"name": call[0], "arguments": json.dumps(call[1])}
        reply["tool_calls"] = [{"id": "call_1", "type": "function", "function": function}]
    choice = {"index": 0, "message": reply, "finish_reason": "tool_calls" if call else "stop"}
    return {"object": "chat.completion", "created": 1, "choices": [choice]}


def message(call: tuple[str, dict[str, Any]] | None) -> dict[str, Any]:
    use = call and {"type": "tool_use", "id": "call_1", "name": call[0], "input": call[1]}
    return {
        "type": "message",
        "role": "assistant",
        "content": [use or {"type": "text", "text": ANSWER}],
        "stop_reason": "tool_use" if call else "end_turn",
        "usage": {"input_tokens": 1, "output_tokens": 1},
    }
