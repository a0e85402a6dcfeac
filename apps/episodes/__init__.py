"""Company files, episode databases, the journal, and binding a request to its episode."""
