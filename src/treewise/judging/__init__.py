"""The one place that decides between logic and a network, and that sets a confidence."""
