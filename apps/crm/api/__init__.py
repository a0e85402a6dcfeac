"""The CRM's services that are more than a change of one record, as routes and tools."""
