"""The company's wiki."""
