"""Pages for people, on the control port: play, author, review and dashboards."""
