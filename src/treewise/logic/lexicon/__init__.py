"""How two words are related, by WordNet and by facts."""
