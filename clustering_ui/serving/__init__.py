"""The server round the pages: start-up, the static route and memory budgets."""
