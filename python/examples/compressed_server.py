"""A FastMCP server that serves its own tools compressed. Calls are still checked against the functions."""

from collections.abc import Sequence
from typing import Annotated, Any

from fastmcp import FastMCP
from fastmcp.server.middleware import CallNext, Middleware, MiddlewareContext
from fastmcp.tools import Tool
from pydantic import Field

import schemacomp


class CompressTools(Middleware):
    async def on_list_tools(
        self, context: MiddlewareContext[Any], call_next: CallNext[Any, Sequence[Tool]]
    ) -> Sequence[Tool]:
        tools = await call_next(context)
        listed = [tool.to_mcp_tool().model_dump(mode="json", by_alias=True, exclude_none=True) for tool in tools]
        return [
            tool.model_copy(update={"description": small.get("description"), "parameters": small["inputSchema"]})
            for tool, small in zip(tools, schemacomp.compress(listed).tools)
        ]


server = FastMCP("weather", middleware=[CompressTools()])


@server.tool
def get_forecast(city: str, days: Annotated[int, Field(ge=1, le=14)] = 3, language: str | None = None) -> str:
    """Gets the weather forecast for a city."""
    return f"Sunny in {city} for {days} days."


if __name__ == "__main__":
    server.run()
