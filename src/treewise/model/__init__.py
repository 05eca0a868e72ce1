"""A model: its config, its network, what it is fed, and its folder."""
