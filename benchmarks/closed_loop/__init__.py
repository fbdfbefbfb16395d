"""A head whose camera sees whatever the head did, among filmed people."""
