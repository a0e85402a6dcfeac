"""Tasks that centre on the mailbox."""
