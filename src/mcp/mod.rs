//! Reading and relaying live MCP servers.
