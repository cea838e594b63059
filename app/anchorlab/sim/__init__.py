"""The world: nodes, links, actions and the checks that watch them."""
