"""The REST API and the tools of tool mode. docs/tools.md shows how an app adds to them."""
