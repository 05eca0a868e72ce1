"""From a `DependencyTree` to a `MarkedSentence`: its operators, their scopes and its words."""
