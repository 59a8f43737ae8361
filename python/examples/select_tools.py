"""A pydantic-ai agent that is offered only the tools which its prompt needs, compressed."""

from dataclasses import replace
from typing import Any

from pydantic_ai import Agent, RunContext, Tool
from pydantic_ai.capabilities import PrepareTools
from pydantic_ai.tools import ToolDefinition

import schemacomp


def track_parcel(order: str) -> str:
    """Tells where a parcel is."""
    return f"Order {order} is on its way."


def refund_order(order: str, reason: str | None = None) -> str:
    """Refunds an order."""
    return f"Order {order} is refunded."


def change_address(street: str, city: str) -> str:
    """Changes the customer's address."""
    return f"The address is now {street}, {city}."


def as_function(tool: ToolDefinition) -> dict[str, Any]:
    function = {"name": tool.name, "description": tool.description, "parameters": tool.parameters_json_schema}
    return {"type": "function", **function, "strict": tool.strict}


# Left to itself, pydantic-ai decides on strict mode after compression. Said here, what that mode needs is kept.
tools = [Tool[None](function, strict=False) for function in (track_parcel, refund_order, change_address)]
selector = schemacomp.Selector([as_function(tool.tool_def) for tool in tools], compress=True, lexical=True)


def choose(context: RunContext[None], offered: list[ToolDefinition]) -> list[ToolDefinition]:
    chosen = {tool["name"]: tool for tool in selector.select(str(context.prompt), k=2)}
    return [
        replace(tool, description=sent.get("description"), parameters_json_schema=sent["parameters"])
        for tool in offered
        if (sent := chosen.get(tool.name))
    ]


agent = Agent("openai-chat:gpt-4o", deps_type=type(None), tools=tools, capabilities=[PrepareTools(choose)])

if __name__ == "__main__":
    print(agent.run_sync("The parcel never came. Please refund order 17.").output)
