"""Work that runs through the CRM, the mailbox and the calendar."""
