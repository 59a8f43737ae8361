"""Trims every request that the OpenAI and Anthropic clients send.

It happens in the HTTP client, where the SDK has already turned its own objects into JSON.
"""

import json
from typing import Any

import anthropic
import httpx2
import openai

import schemacomp


class TrimmingClient(httpx2.Client):
    trimmer = schemacomp.Trimmer()

    def send(self, request: httpx2.Request, **options: Any) -> httpx2.Response:
        is_model_call = request.url.path.endswith(("/chat/completions", "/responses", "/v1/messages"))
        if request.method == "POST" and is_model_call:
            body = self.trimmer.trim(json.loads(request.read()))
            del request.headers["content-length"]
            request = httpx2.Request(
                "POST", request.url, headers=request.headers, json=body, extensions=request.extensions
            )
        return super().send(request, **options)


QUESTION = "Why does the build fail?"
SCHEMA: dict[str, Any] = {
    "title": "BuildArguments",
    "type": "object",
    "properties": {"target": {"title": "Target", "type": "string"}},
}


def build() -> str:
    return "".join(f"Compiling module {number}\n" for number in range(5000)) + "error: no linker"


def ask_openai() -> str | None:
    client = openai.OpenAI(http_client=TrimmingClient())
    messages: list[Any] = [{"role": "user", "content": QUESTION}]
    while True:
        completion = client.chat.completions.create(
            model="gpt-4o",
            messages=messages,
            tools=[{"type": "function", "function": {"name": "build", "parameters": SCHEMA}}],
        )
        reply = completion.choices[0].message
        if not reply.tool_calls:
            return reply.content
        messages += [
            reply,
            *({"role": "tool", "tool_call_id": call.id, "content": build()} for call in reply.tool_calls),
        ]


def ask_anthropic() -> str:
    client = anthropic.Anthropic(http_client=TrimmingClient())
    messages: list[Any] = [{"role": "user", "content": QUESTION}]
    while True:
        reply = client.messages.create(
            model="claude-sonnet-4-6",
            max_tokens=1000,
            messages=messages,
            tools=[{"name": "build", "input_schema": SCHEMA}],
        )
        calls = [block for block in reply.content if block.type == "tool_use"]
        if not calls:
            return "".join(block.text for block in reply.content if block.type == "text")
        results = [{"type": "tool_result", "tool_use_id": call.id, "content": build()} for call in calls]
        messages += [{"role": "assistant", "content": reply.content}, {"role": "user", "content": results}]


if __name__ == "__main__":
    print(ask_openai())
    print(ask_anthropic())
