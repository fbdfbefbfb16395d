"""What joins the browser view to the other nodes: topics and parameter services alone."""
