"""LangChain tools for a running `webscope --serve`."""

from __future__ import annotations

from typing import Any

from langchain_core.tools import StructuredTool

from webscope_client import OPERATIONS, WebScopeClient
from webscope_schemas import SCHEMAS


def get_webscope_tools(base_url: str | None = None, **options: Any) -> list[StructuredTool]:
    """Tools for `invoke` and `ainvoke` alike. The options are `api_key`, `session_id` and `timeout`."""
    client = WebScopeClient(base_url, **options)
    return [_tool(client, operation) for operation in OPERATIONS]


get_webscope_tools_async = get_webscope_tools


def _tool(client: WebScopeClient, operation: str) -> StructuredTool:
    def run(**arguments: Any) -> str:
        return client.text(operation, **arguments)

    async def arun(**arguments: Any) -> str:
        return await client.atext(operation, **arguments)

    return StructuredTool(
        name=f"webscope_{operation}",
        description=OPERATIONS[operation].description,
        args_schema=SCHEMAS[operation],
        func=run,
        coroutine=arun,
    )
