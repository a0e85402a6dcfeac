"""A CRM, inbox and calendar workplace in which browser agents are trained and measured."""
